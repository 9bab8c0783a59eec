import { unescape as percentDecoded } from "node:querystring";
import { codeOf, messageOf } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import type { Post } from "./notification";

const POST_TIMEOUT = 10 * SECOND;

/** A failure's `reason` is safe to print: it holds no part of the address, which may be a credential. */
export type Outcome = { sent: true } | { sent: false; reason: string; status?: number; retryAfter?: number };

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
    const response = await fetch(target.origin + target.pathname + target.search, {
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
    await response.body?.cancel();
    if (response.ok) return { sent: true };
    const retryAfter = delayIn(response.headers.get("retry-after") ?? "");
    return { sent: false, reason: `it answered HTTP ${response.status}`, status: response.status, retryAfter };
  } catch (error) {
    if (abort.signal.aborted) return { sent: false, reason: "it did not answer in time" };
    const cause = error instanceof Error ? error.cause : undefined;
    return { sent: false, reason: `it could not be reached (${codeOf(cause) ?? messageOf(cause ?? error)})` };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", cancel);
  }
}

/** Retry-After is a number of seconds, or a date. */
function delayIn(header: string): number | undefined {
  return (/^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now()) || undefined;
}

/** A `%` that starts no escape is part of the password. */
function basicCredentials({ username, password }: URL): string | undefined {
  return username ? `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64")}` : undefined;
}
