import { z } from "zod";
import { GROUPINGS } from "@/lib/model/views";
import { listFailures, listResources, readDetail, readTimeline } from "@/lib/queries/incident";
import { listGroups, listIncidents } from "@/lib/queries/lists";
import { readOverview } from "@/lib/queries/overview";
import { requireIncident } from "@/lib/queries/viewer-store";
import { filters, page, range, resource } from "../parameters";
import { defineRoute, type Route } from "../route";

export const incidentRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/incidents",
    summary: "List incidents, worst first",
    query: z.object({ ...filters, ...page }),
    handle: ({ viewerStore, query }) => listIncidents(viewerStore, query, query),
  }),
  defineRoute({
    method: "GET",
    path: "/overview",
    summary: "Count incidents by facet, and failures over time",
    query: z.object(filters),
    handle: ({ viewerStore, query }) => readOverview(viewerStore, query),
  }),
  defineRoute({
    method: "GET",
    path: "/groups",
    summary: "Group incidents by cause, resource or controller",
    query: z.object({ by: z.enum(GROUPINGS), ...filters, ...page }),
    handle: ({ viewerStore, query }) => listGroups(viewerStore, query, query.by, query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id",
    summary: "Explain one incident",
    handle: async ({ viewerStore, id }) => readDetail(viewerStore, await requireIncident(viewerStore, id)),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/resources",
    summary: "List an incident's resources, most failures first",
    query: z.object(page),
    handle: async ({ viewerStore, id, query }) =>
      listResources(viewerStore, await requireIncident(viewerStore, id), query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/timeline",
    summary: "An incident's failures and changes over time; null for undated input",
    query: z.object(range),
    handle: async ({ viewerStore, id, query }) =>
      readTimeline(viewerStore, await requireIncident(viewerStore, id), query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/failures",
    summary: "List an incident's evidence, latest first",
    query: z.object({ resource: resource.optional(), ...range, ...page }),
    handle: async ({ viewerStore, id, query }) =>
      listFailures(viewerStore, await requireIncident(viewerStore, id), query),
  }),
];
