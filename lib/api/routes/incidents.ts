import { z } from "zod";
import { GROUPINGS } from "@/lib/model/views";
import { listFailures, listResources, readDetail, readTimeline } from "@/lib/queries/incident";
import { listGroups, listIncidents, readOverview } from "@/lib/queries/lists";
import { requireIncident } from "@/lib/queries/reading";
import { filters, page, range, resource } from "../parameters";
import { defineRoute, type Route } from "../route";

export const incidentRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/incidents",
    summary: "List incidents, worst first",
    query: z.object({ ...filters, ...page }),
    handle: ({ reading, query }) => listIncidents(reading, query, query),
  }),
  defineRoute({
    method: "GET",
    path: "/overview",
    summary: "Count incidents by facet, and failures over time",
    query: z.object(filters),
    handle: ({ reading, query }) => readOverview(reading, query),
  }),
  defineRoute({
    method: "GET",
    path: "/groups",
    summary: "Group incidents by cause, resource or controller",
    query: z.object({ by: z.enum(GROUPINGS), ...filters, ...page }),
    handle: ({ reading, query }) => listGroups(reading, query, query.by, query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id",
    summary: "Explain one incident",
    handle: async ({ reading, id }) => readDetail(reading, await requireIncident(reading, id)),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/resources",
    summary: "List an incident's resources, most failures first",
    query: z.object(page),
    handle: async ({ reading, id, query }) => listResources(await requireIncident(reading, id), query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/timeline",
    summary: "An incident's failures and changes over time; null for undated input",
    query: z.object(range),
    handle: async ({ reading, id, query }) => readTimeline(reading, await requireIncident(reading, id), query),
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/failures",
    summary: "List an incident's evidence, latest first",
    query: z.object({ resource: resource.optional(), ...range, ...page }),
    handle: async ({ reading, id, query }) => listFailures(reading, await requireIncident(reading, id), query),
  }),
];
