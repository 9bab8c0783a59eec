import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Hono } from "hono";
import { UserError } from "@/lib/model/errors";
import { PACKAGE_ROOT } from "./package-root";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Next keeps its own copy of each module, so pages reach the API through a global. */
const API_KEY = Symbol.for("retrace.api");

/** Next's standalone output: the pages, with a copy of Next that can serve but not compile. */
const BUILT_PAGES = join(PACKAGE_ROOT, "dist/pages");

/** That copy cannot load next.config.js, so it is handed the build's settings, as by the server that Next generates. */
function builtConfig(): string {
  const file = join(BUILT_PAGES, ".next/required-server-files.json");
  if (!existsSync(file)) {
    throw new UserError("The pages have not been built; run `npm run build`, or start with `npm start`.");
  }
  return JSON.stringify(JSON.parse(readFileSync(file, "utf8")).config);
}

function policyWith(nonce: string, dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "frame-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export async function startPages(api: Hono, address: { hostname: string; port: number }): Promise<PageHandler> {
  const dev = process.env.RETRACE_DEV === "1";
  if (dev && !existsSync(join(PACKAGE_ROOT, "app")))
    throw new UserError("RETRACE_DEV=1 serves the pages from their source, so it works only in a clone; unset it.");
  if (!dev) process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = builtConfig();
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  Object.assign(globalThis, { [API_KEY]: async (path: string, headers: Headers) => api.request(path, { headers }) });

  const dir = dev ? PACKAGE_ROOT : BUILT_PAGES;
  const next: typeof import("next").default = createRequire(join(dir, "/"))("next");
  const app = next({ dir, dev, quiet: !dev, ...address });
  await (dev ? app.prepare() : withoutChatter(() => app.prepare()));
  const handle = app.getRequestHandler();
  return (request, response) => {
    const nonce = randomBytes(16).toString("base64");
    const policy = policyWith(nonce, dev);
    // Next takes the nonce for its scripts from the request's policy.
    Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
    response.setHeader("content-security-policy", policy);
    // A browser asks for this while the page has no icon, as for a moment between two pages.
    if (request.url === "/favicon.ico") request.url = "/icon.svg";
    return handle(request, response);
  };
}

/** Next prints how long its configuration took to load, whatever `quiet` says. */
async function withoutChatter(task: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => {};
  await task().finally(() => {
    console.log = log;
  });
}
