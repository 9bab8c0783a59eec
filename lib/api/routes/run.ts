import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { RequestError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/loopback";
import { requireIncident } from "@/lib/queries/viewer-store";
import { defineRoute, type Route } from "../route";

const PROXY_HEADER = /^(?:forwarded|via|x-forwarded-.*|x-real-ip)$/;

/** A proxy or a tunnel on this machine connects from loopback too, on behalf of someone else. */
function isFromThisMachine(http: Context): boolean {
  const address = (http.env as HttpBindings | undefined)?.incoming.socket.remoteAddress ?? "";
  return isLoopback(address) && !Object.keys(http.req.header()).some((name) => PROXY_HEADER.test(name));
}

export const runRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/run",
    summary: "What this run of a command has fixed, and what is new; null where no command is run",
    handle: async ({ services }) => ({ run: (await services.command?.progress()) ?? null }),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/source",
    summary: "The source lines that a command's failure names, innermost first",
    async handle({ viewerStore, services: { command }, id, http }) {
      const record = await requireIncident(viewerStore, id);
      if (command && !isFromThisMachine(http))
        throw new RequestError("forbidden", "Source is shown only on the machine that Retrace runs on.");
      return { frames: (await command?.sourceOf(record)) ?? [] };
    },
  }),
];
