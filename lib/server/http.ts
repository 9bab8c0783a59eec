import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { ErrorBody } from "@/lib/model/views";
import type { ServerConfig } from "./config";
import { refusalOf } from "./guard";
import type { PageHandler } from "./pages";

const API_PATH = /^\/(?:api\/|auth\/|metrics(?:$|\?))/;
/** Longer than the minute for which load balancers reuse a connection, or they would send into one that is closing. */
const KEEP_ALIVE = 75 * SECOND;
/** A sign-in proxy sends its own cookies and a person's hundreds of groups, which pass the default of 16 KiB. */
const MAX_HEADER_BYTES = 128 * 1024;

export interface Listener {
  port: number;
  /** Requests wait for this, so that nobody sees a server that is half started. */
  serve(api: Hono, pages?: PageHandler): void;
  close(): Promise<void>;
}

/** Takes the port at once, so that a taken one is reported before any other work. */
export async function listen(config: Pick<ServerConfig, "host" | "port" | "publicUrl">): Promise<Listener> {
  let start: (handler: PageHandler) => void;
  const ready = new Promise<PageHandler>((resolve) => {
    start = resolve;
  });
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("referrer-policy", "same-origin");
    const refusal = refusalOf(request, config);
    if (refusal) return refuse(response, 403, { code: "forbidden", message: refusal });
    if (!hasReadablePath(request)) {
      return refuse(response, 400, { code: "bad-request", message: "The address has a malformed % escape." });
    }
    ready.then((handle) => handle(request, response)).catch(() => response.destroy());
  });
  server.keepAliveTimeout = KEEP_ALIVE;
  await bind(server, config);

  return {
    port: (server.address() as AddressInfo).port,
    serve(api, pages) {
      const answerApi = getRequestListener(api.fetch, { overrideGlobalObjects: false });
      start((request: IncomingMessage, response: ServerResponse) => {
        if (pages && !API_PATH.test(request.url ?? "")) return pages(request, response);
        response.setHeader("cache-control", "no-store");
        return answerApi(request, response);
      });
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function bind(server: Server, { host, port }: Pick<ServerConfig, "host" | "port">): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const explanations: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use on ${host}; stop what is using it, or choose another with --port.`,
      EACCES: `You may not listen on port ${port}; choose one above 1023 with --port.`,
    };
    throw new UserError(
      explanations[codeOf(error) ?? ""] ?? `Cannot listen on ${host} (${messageOf(error)}); check --host.`,
    );
  }
}

/** Next answers 500 to a path that it cannot decode. */
function hasReadablePath({ url = "" }: IncomingMessage): boolean {
  try {
    decodeURIComponent(url.split("?")[0] ?? "");
    return true;
  } catch {
    return false;
  }
}

function refuse(response: ServerResponse, status: number, error: ErrorBody["error"]): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
}
