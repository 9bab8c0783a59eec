import { z } from "zod";
import { RequestError } from "@/lib/model/errors";
import type { TraceAnswer } from "@/lib/model/views";
import { readTrace, searchObjects, withLoggedAttempts } from "@/lib/queries/trace";
import { apiGroup, resource, text } from "../parameters";
import { defineRoute, type Route } from "../route";

export const traceRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/trace",
    summary: "What an object waits for, down to its blocker and the fix",
    query: z.object({
      cluster: text.optional(),
      resource: resource
        .refine(({ kind }) => kind, "must name a kind")
        .describe("Kind/namespace/name; the kind may be any of kubectl's words for it"),
      group: apiGroup,
    }),
    async handle({ viewerStore, services, query: { cluster, resource, group } }): Promise<TraceAnswer> {
      try {
        const traced = await readTrace(viewerStore, cluster, { kind: "", ...resource, group }, services);
        return await withLoggedAttempts(viewerStore, traced, services.readAttempts);
      } catch (error) {
        // Pages ask about whatever an incident names, so having nothing to trace is an answer like any other.
        if (error instanceof RequestError && error.code === "not-found") return { trace: null, reason: error.message };
        throw error;
      }
    },
  }),
  defineRoute({
    method: "GET",
    path: "/objects",
    summary: "Find objects in the clusters by a part of their name, whether or not they have failed",
    query: z.object({ name: text.default(""), kind: text.optional(), namespace: text.optional() }),
    handle: async ({ viewerStore, services, query }) => ({
      objects: await searchObjects(viewerStore, query, services),
    }),
  }),
];
