import { type Expression, type Insertable, type SqlBool, sql } from "kysely";
import type { Sql, Tables } from "./schema";

const ROWS_PER_STATEMENT = 64;

/** Cuts in powers of two, so that few statement shapes exist and each is prepared once. */
export function* inChunks<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0, size = ROWS_PER_STATEMENT; start < items.length; start += size) {
    while (size > items.length - start) size /= 2;
    yield items.slice(start, start + size);
  }
}

/** Inserts rows. On a clash of `key` a row replaces the stored one, or with `keepStored` is dropped. */
export async function putRows<Table extends keyof Tables>(
  db: Sql,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
  { key = [], keepStored = false }: { key?: (keyof Tables[Table] & string)[]; keepStored?: boolean } = {},
): Promise<void> {
  const others = Object.keys(rows[0] ?? {}).filter((column) => !(key as string[]).includes(column));
  const replacements = Object.fromEntries(others.map((column) => [column, sql.ref(`excluded.${column}`)]));
  for (const chunk of inChunks(rows)) {
    await db
      .insertInto(table)
      .values(chunk as never)
      .$if(key.length > 0, (insert) =>
        insert.onConflict((clash) => {
          const onKey = clash.columns(key as never);
          return keepStored ? onKey.doNothing() : onKey.doUpdateSet(replacements as never);
        }),
      )
      .execute();
  }
}

/** Holds for the rows of these scopes, or without a list for all. */
export function inScopes(only: string[] | undefined): Expression<SqlBool> {
  return only?.length ? sql`scope in (${sql.join(only)})` : sql.lit(!only);
}

/** JSON escapes NUL, which PostgreSQL refuses and libsql cuts at, so a body holds any text. */
export function bodiesOf<T>(rows: { body: string }[]): T[] {
  return rows.map(({ body }) => JSON.parse(body) as T);
}
