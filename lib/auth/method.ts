import type { IncomingMessage } from "node:http";
import type { Hono } from "hono";
import type { Identity } from "./identity";

/** One way for people to sign in. */
export interface Method {
  identify(request: IncomingMessage): Promise<Identity | undefined>;
  /** Below /auth. Each has GET /login, POST /logout and GET /signed-out. */
  routes: Hono;
}

const OWN = "http://retrace.invalid";
const LONGEST_NEXT = 2000;

/** Where to go after signing in: always a page of this site, however a browser would read `next`. */
export function safeNext(next: string | undefined): string {
  const url = next?.startsWith("/") && URL.canParse(next, OWN) ? new URL(next, OWN) : undefined;
  const path = url?.origin === OWN ? url.pathname + url.search : "/";
  return /^\/(?:\/|auth\/)/.test(path) || path.length > LONGEST_NEXT ? "/" : path;
}
