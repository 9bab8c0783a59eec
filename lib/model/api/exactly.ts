import type { z } from "zod";

/** Optional fields become required ones, so that a schema cannot leave one out unnoticed. */
type Shape<T> = T extends (infer Item)[]
  ? Shape<Item>[]
  : T extends object
    ? { [Key in keyof T]-?: Shape<Exclude<T[Key], undefined>> }
    : T;

type Same<A, B> = [A, Shape<A>] extends [B, Shape<B>] ? ([B, Shape<B>] extends [A, Shape<A>] ? true : false) : false;

/**
 * For a type of the engine's that the API passes on unchanged. Names its schema in the OpenAPI document, and fails to
 * compile unless that describes exactly `T`.
 */
export function exactly<T>(
  id: string,
): <Schema extends z.ZodType>(schema: Schema & (Same<z.infer<Schema>, T> extends true ? unknown : never)) => Schema {
  return (schema) => schema.meta({ id });
}
