import { z } from "zod";
import { CATALOGUE } from "@/lib/causes/catalogue";
import { VERSION } from "@/lib/model/version";
import type { ServerStatus } from "@/lib/model/views";
import { listControllers, readController } from "@/lib/queries/controllers";
import { readResource } from "@/lib/queries/live-resource";
import { listClusters, listSources } from "@/lib/queries/sources";
import { apiGroup, resource, text } from "../parameters";
import { defineRoute, type Route } from "../route";

export const inventoryRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/status",
    summary: "The server's clusters and problems",
    handle: async ({ viewerStore, services }): Promise<ServerStatus> => ({
      version: VERSION,
      publicUrl: services.publicUrl,
      viewer: viewerStore.access.viewer,
      isAdmin: viewerStore.access.isAdmin,
      // With the database down, the problems are what matters.
      clusters: await listClusters(viewerStore).catch(() => []),
      problems: services.problems(),
      importing: services.importProgress(),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/sources",
    summary: "Each log stream and watch, with its state, last line and gaps",
    handle: async ({ viewerStore, services }) => ({
      sources: await listSources(viewerStore),
      problems: services.problems(),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/causes",
    summary: "The catalogue of causes",
    handle: async () => ({ causes: CATALOGUE }),
  }),
  defineRoute({
    method: "GET",
    path: "/resource",
    summary: "Everything that happened to one object",
    query: z.object({ cluster: text.optional(), resource, group: apiGroup }),
    handle: ({ viewerStore, services, query: { cluster, resource, group } }) =>
      readResource(viewerStore, cluster, { ...resource, ...(group && { group }) }, services),
  }),
  defineRoute({
    method: "GET",
    path: "/controllers",
    summary: "List the controllers that are followed",
    handle: async ({ viewerStore }) => ({ controllers: await listControllers(viewerStore) }),
  }),
  defineRoute({
    method: "GET",
    path: "/controller",
    summary: "One controller's replicas, incidents and streams",
    query: z.object({ cluster: text.optional(), namespace: text, name: text }),
    handle: ({ viewerStore, query }) => readController(viewerStore, query),
  }),
];
