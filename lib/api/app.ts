import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import type { Access } from "@/lib/model/access";
import { LimitError, RequestError } from "@/lib/model/errors";
import type { IncidentIndex } from "@/lib/queries/incident-index";
import type { ViewerStore } from "@/lib/queries/viewer-store";
import type { Sql } from "@/lib/storage/schema";
import { errorResponse } from "./errors";
import { describeApi } from "./openapi";
import type { Route, Services } from "./route";
import { ROUTES } from "./routes";
import { servicesFor } from "./viewer-services";

const MAX_JSON_BYTES = 64 * 1024;

export interface ApiOptions {
  sql: Sql;
  index: IncidentIndex;
  services: Services;
  /** Throws an `unauthenticated` RequestError where sign-in is needed and missing. */
  accessFor(http: Context): Promise<Access>;
  /** What is wrong with the database, if anything is known to be or a request's error shows it. */
  storageProblems(error: unknown): string[];
}

function withHealth(): Hono {
  return new Hono().get("/api/health", (http) => http.json({ status: "ok" }));
}

/** For a process that only collects. */
export function createHealthApi(): Hono {
  const refusal = new RequestError("forbidden", "This Retrace only collects; open one that serves its database.");
  return withHealth().notFound(() => errorResponse(refusal));
}

export function createApi({ sql, index, services, accessFor, storageProblems }: ApiOptions): Hono {
  const app = withHealth();
  const limitJson = bodyLimit({
    maxSize: MAX_JSON_BYTES,
    onError: () => errorResponse(new LimitError(`A JSON body may be at most ${MAX_JSON_BYTES / 1024} KiB.`)),
  });
  const storeFor = (access: Access): ViewerStore => ({
    sql,
    index,
    access,
    now: Date.now(),
    collection: servicesFor(access, services).collection(),
  });

  app.get("/api/v1/openapi.json", (http) => http.json(describeApi(ROUTES)));
  app.get("/metrics", async (http) => {
    const viewerStore = storeFor(await accessFor(http));
    const problems = servicesFor(viewerStore.access, services).problems();
    // Loaded at the first scrape, so that it slows no start.
    const { METRICS_TYPE, renderMetrics } = await import("./metrics");
    return http.body(await renderMetrics(viewerStore, problems), 200, { "content-type": METRICS_TYPE });
  });
  for (const route of ROUTES) {
    const path = `/api/v1${route.path}`;
    if (route.body) app.on(route.method, path, limitJson);
    app.on(route.method, path, async (http) => {
      const access = await accessFor(http);
      const call = { ...(await inputOf(http, route)), services: servicesFor(access, services), http };
      const result = await route.handle({ ...call, viewerStore: storeFor(access) });
      if (result instanceof Response) return result;
      return result === undefined ? http.body(null, 204) : http.json(result);
    });
  }
  app.notFound((http) =>
    errorResponse(
      new RequestError("not-found", `There is no such ${http.req.method} route; see /api/v1/openapi.json.`),
    ),
  );
  app.onError((error) => errorResponse(error, storageProblems(error)));
  return app;
}

async function inputOf(http: Context, route: Route): Promise<{ id: string; query: unknown; body: unknown }> {
  if (http.req.url.includes("%00")) throw new RequestError("bad-request", "The address holds a NUL character.");
  const given = Object.entries(http.req.queries()).map(([name, values]) => [name, values.join(",")]);
  const query = Object.fromEntries(given.filter(([, value]) => value !== ""));
  return {
    id: http.req.param("id") ?? "",
    query: route.query && validated(route.query, query),
    body: route.body && validated(route.body, await jsonOf(http)),
  };
}

async function jsonOf(http: Context): Promise<unknown> {
  const text = await http.req.text();
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch {
    throw new RequestError("bad-request", "The body is not valid JSON.");
  }
}

function validated(schema: z.ZodType, input: unknown): unknown {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = result.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new RequestError("bad-request", `${issues.join("; ")}.`);
}
