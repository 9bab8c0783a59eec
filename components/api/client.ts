import { SECOND } from "@/lib/model/time";
import type { ErrorBody } from "@/lib/model/views";
import { signInAgain } from "./session";

export const API_ROOT = "/api/v1";
/** A server that has said nothing for this long is taken to hang. Its stream speaks every 3 s. */
export const PATIENCE = 10 * SECOND;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server did not answer. */
    readonly status: number,
  ) {
    super(message);
  }
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(API_ROOT + path, init).catch(() => {
    throw new ApiError("Retrace is not answering. Check that it is still running.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) signInAgain();
  const body: Partial<ErrorBody> | null = await response.json().catch(() => null);
  throw new ApiError(body?.error?.message ?? `The server answered ${response.status}.`, response.status);
}

export async function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await request(path, { signal })).json();
}

export function send(method: "POST" | "PUT" | "PATCH" | "DELETE", path: string, body: object = {}): Promise<Response> {
  return request(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}
