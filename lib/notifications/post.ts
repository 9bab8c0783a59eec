import { unescape as percentDecoded } from "node:querystring";
import { SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import { proxiedFetch, whyUnreachable } from "@/lib/net/fetch";
import type { Post } from "./notification";

const POST_TIMEOUT = 10 * SECOND;

export interface Failure {
  sent: false;
  /** Safe to print: it holds no part of the address, which may be a credential. */
  reason: string;
  status?: number;
  /** The receiver's own word for the fault. */
  code?: string;
  retryAfter?: number;
}

export type Outcome = { sent: true } | Failure;

/** Never throws. A redirect is a failure, since following it would take the body and the token somewhere else. */
export async function post(
  { url, body, headers }: Post,
  token: string | undefined,
  stop: AbortSignal,
): Promise<Outcome> {
  const target = new URL(url);
  const abort = new AbortController();
  const cancel = (): void => abort.abort();
  const timer = setTimeout(cancel, POST_TIMEOUT);
  stop.addEventListener("abort", cancel);
  try {
    const authorization = token ? `Bearer ${token}` : basicCredentials(target);
    const response = await proxiedFetch(target.origin + target.pathname + target.search, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "user-agent": `retrace/${VERSION}`,
        ...(authorization && { authorization }),
        ...headers,
      },
      body,
      redirect: "manual",
      signal: abort.signal,
    });
    if (response.ok) {
      await response.body?.cancel();
      return { sent: true };
    }
    const { status } = response;
    const code = await errorCodeIn(response, url);
    const retryAfter = delayIn(response.headers.get("retry-after") ?? "");
    return { sent: false, reason: `it answered HTTP ${status}${code ? ` (${code})` : ""}`, status, code, retryAfter };
  } catch (error) {
    if (abort.signal.aborted) return { sent: false, reason: "it did not answer in time" };
    return { sent: false, reason: `it could not be reached (${whyUnreachable(target, error)})` };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", cancel);
  }
}

/** A body such as Slack's `channel_is_archived`. Any other is left out, since it may repeat the request. */
async function errorCodeIn(response: Response, url: string): Promise<string | undefined> {
  const reader = response.body?.getReader();
  const start = await reader?.read().catch(() => undefined);
  await reader?.cancel().catch(() => {});
  const code = /^[a-z]{1,20}(?:_[a-z]{1,20}){1,6}$/.exec(
    Buffer.from(start?.value ?? [])
      .toString()
      .trim(),
  )?.[0];
  return code && !url.includes(code) ? code : undefined;
}

/** Retry-After is a number of seconds, or a date. */
function delayIn(header: string): number | undefined {
  return (/^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now()) || undefined;
}

/** A `%` that starts no escape is part of the password. */
function basicCredentials({ username, password }: URL): string | undefined {
  return username ? `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64")}` : undefined;
}
