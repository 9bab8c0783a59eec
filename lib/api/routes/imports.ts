import { z } from "zod";
import { RequestError } from "@/lib/model/errors";
import { listImports } from "@/lib/queries/imports";
import { text } from "../parameters";
import { defineRoute, type Route } from "../route";

export const importRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/imports",
    summary: "Import the file in the request's body",
    query: z.object({ name: text.default("upload").describe("The file's name") }),
    async handle({ viewerStore, services, query, http }) {
      const { body } = http.req.raw;
      if (!body) throw new RequestError("bad-request", "Send the file as the body of the request.");
      const size = Number(http.req.header("content-length") ?? 0);
      const result = await services.importUpload(query.name, body, size, viewerStore.access.viewer?.name);
      await viewerStore.index.refresh();
      return result;
    },
  }),
  defineRoute({
    method: "GET",
    path: "/imports",
    summary: "List the imports, latest first",
    handle: async ({ viewerStore }) => ({ imports: await listImports(viewerStore) }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/imports/:id",
    summary: "Remove one import, and count its incidents anew from the others",
    async handle({ viewerStore, services, id }) {
      await services.removeImport(id);
      await viewerStore.index.refresh();
    },
  }),
  defineRoute({
    method: "POST",
    path: "/demo",
    summary: "Load the demo, a recording of a test cluster",
    async handle({ viewerStore, services }) {
      const cluster = await services.loadDemo();
      await viewerStore.index.refresh();
      return { cluster };
    },
  }),
  defineRoute({
    method: "DELETE",
    path: "/clusters/:id",
    summary: "Remove the demo, or all imported files",
    async handle({ viewerStore: { index }, services, id }) {
      const scope = index.scopes.get(id);
      if (!scope) throw new RequestError("not-found", "There is nothing with this key here.");
      if (scope.type === "cluster")
        throw new RequestError("forbidden", "Only retention removes a cluster's incidents.");
      await services.removeScope(id);
      await index.refresh();
    },
  }),
];
