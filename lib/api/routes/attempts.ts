import { z } from "zod";
import { listAttempts, readAttempt } from "@/lib/queries/attempts";
import { resource, text } from "../parameters";
import { defineRoute, type Route } from "../route";
import { scopeFor } from "./live";

const place = z.object({ cluster: text.optional(), resource });

export const attemptRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/attempts",
    summary: "One object's latest reconciles",
    query: place,
    handle: ({ viewerStore, services, query }) =>
      listAttempts(viewerStore, services.readAttempts, scopeFor(viewerStore, query.cluster), query.resource),
  }),
  defineRoute({
    method: "GET",
    path: "/attempt",
    summary: "The lines of one reconcile, compared with a good one's if it failed",
    query: place.extend({ key: text.describe("An attempt's `key`") }),
    handle: ({ viewerStore, services, query }) =>
      readAttempt(viewerStore, services.readAttempts, scopeFor(viewerStore, query.cluster), {
        object: query.resource,
        open: query.key,
      }),
  }),
];
