import { LimitError, messageOf, UserError } from "@/lib/model/errors";

/** An error loses its class on the way between threads. */
export interface SentError {
  kind: "limit" | "user" | "unexpected";
  message: string;
}

export function sendError(error: unknown): SentError {
  const kind = error instanceof LimitError ? "limit" : error instanceof UserError ? "user" : "unexpected";
  return { kind, message: messageOf(error) };
}

export function receiveError({ kind, message }: SentError): Error {
  return new { limit: LimitError, user: UserError, unexpected: Error }[kind](message);
}
