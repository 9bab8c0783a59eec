import type { Context } from "hono";
import type { z } from "zod";
import type { RunProgress, SourceFrame } from "@/lib/model/api/run";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Collection } from "@/lib/model/inventory";
import type { Tracers } from "@/lib/model/tracing";
import type { ImportProgress, ImportResult, LiveLines } from "@/lib/model/views";
import type { AskCollector } from "@/lib/queries/attempts";
import type { ViewerStore } from "@/lib/queries/viewer-store";

/** What the routes need of the process around them. */
export interface Services extends Tracers {
  publicUrl: string | null;
  /** Aborts when the server shuts down. */
  closing: AbortSignal;
  /** Only under `retrace run`, or on a live pipe. */
  command?: {
    progress(): Promise<RunProgress>;
    sourceOf(record: IncidentRecord): Promise<SourceFrame[]>;
  };
  problems(): string[];
  collection(): Collection;
  importProgress(): ImportProgress | null;
  importUpload(
    name: string,
    body: ReadableStream<Uint8Array>,
    declaredBytes: number,
    by?: string,
  ): Promise<ImportResult>;
  removeImport(id: string): Promise<void>;
  /** Resolves to the recording's cluster. */
  loadDemo(): Promise<{ key: string; name: string }>;
  readLogs(scope: string, namespace: string, workload: string, after: number | undefined): Promise<LiveLines>;
  readAttempts: AskCollector;
  readEvents(scope: string, after: number | undefined): Promise<LiveLines>;
  removeScope(key: string): Promise<void>;
}

interface Call<Query, Body> {
  viewerStore: ViewerStore;
  services: Services;
  /** The path's `:id`, where it has one. */
  id: string;
  query: Query;
  body: Body;
  http: Context;
}

export interface Route<Query = unknown, Body = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below /api/v1. */
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  /** A JSON body. A route that takes raw bytes reads them itself. */
  body?: z.ZodType<Body>;
  /** Returns a Response, nothing for 204, or else the JSON to send. */
  handle(call: Call<Query, Body>): Promise<unknown>;
}

export function defineRoute<Query, Body>(route: Route<Query, Body>): Route {
  return route;
}
