/** A problem that the user can fix. Its message names the cause and the next step, and is shown without a stack. */
export class UserError extends Error {
  override readonly name: string = "UserError";
}

/** Input past a stated limit; HTTP answers it with 413. */
export class LimitError extends UserError {
  override readonly name: string = "LimitError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** A request that cannot be served as asked. `code` is part of the public API. */
export class RequestError extends UserError {
  override readonly name: string = "RequestError";

  constructor(
    readonly code: "bad-request" | "unauthenticated" | "forbidden" | "not-found" | "revoked" | "busy" | "unavailable",
    message: string,
  ) {
    super(message);
  }
}
