import { LimitError, RequestError, UserError } from "@/lib/model/errors";
import type { ErrorBody } from "@/lib/model/views";

const STATUS: Record<RequestError["code"], number> = {
  "bad-request": 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  busy: 409,
  revoked: 410,
  unavailable: 503,
};

function respond(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } } satisfies ErrorBody, { status });
}

/** `problems` are the server's own, which explain an unexpected error better than a stack would. */
export function errorResponse(error: unknown, problems: string[] = []): Response {
  if (error instanceof RequestError) return respond(STATUS[error.code], error.code, error.message);
  if (error instanceof LimitError) return respond(413, "too-large", error.message);
  if (error instanceof UserError) return respond(400, "bad-request", error.message);
  if (problems.length > 0) return respond(503, "unavailable", problems.join(" "));
  console.error(error);
  return respond(500, "internal", "Retrace failed to answer; its output has the details.");
}
