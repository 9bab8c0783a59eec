import { z } from "zod";
import { attemptDetail, attemptList } from "@/lib/model/api/attempts";
import { cause } from "@/lib/model/api/causes";
import { clusterLabel } from "@/lib/model/api/common";
import { controllerDetail, controllerSummary } from "@/lib/model/api/controllers";
import { failure, timeline } from "@/lib/model/api/evidence";
import { importResult, importSummary } from "@/lib/model/api/imports";
import { incident, incidentDetail, resource } from "@/lib/model/api/incident";
import { incidentGroup, overview } from "@/lib/model/api/lists";
import { liveLines } from "@/lib/model/api/live";
import { mark } from "@/lib/model/api/marks";
import { periodReport } from "@/lib/model/api/period-report";
import { resourceHistory } from "@/lib/model/api/resource";
import { runProgress, sourceFrame } from "@/lib/model/api/run";
import { incidentReport, listedSnapshot, snapshotInfo } from "@/lib/model/api/sharing";
import { source } from "@/lib/model/api/sources";
import { serverStatus } from "@/lib/model/api/status";
import { foundObject, traceAnswer } from "@/lib/model/api/trace";
import { mute } from "@/lib/model/api/triage";

/** A successful answer's schema for each media type. With none, it is 204. */
export type Content = Record<string, z.ZodType>;

const json = (schema: z.ZodType): Content => ({ "application/json": schema });
const listOf = (name: string, item: z.ZodType): z.ZodObject => z.object({ [name]: z.array(item) });
const pageOf = (name: string, item: z.ZodType): Content =>
  json(listOf(name, item).extend({ nextCursor: z.string().nullable().describe("Null on the last page.") }));

/** What each route answers. A test holds the real answers to this, and fails for a route that is missing. */
export const RESPONSES: Record<string, Content> = {
  "GET /incidents": pageOf("incidents", incident),
  "GET /overview": json(overview),
  "GET /groups": pageOf("groups", incidentGroup),
  "GET /incidents/:id": json(incidentDetail),
  "GET /incidents/:id/resources": pageOf("resources", resource),
  "GET /incidents/:id/timeline": json(timeline.nullable()),
  "GET /incidents/:id/failures": pageOf("failures", failure),
  "PUT /incidents/:id/mute": json(mute),
  "DELETE /incidents/:id/mute": {},
  "POST /incidents/:id/notes": json(mark),
  "PATCH /notes/:id": json(mark),
  "DELETE /notes/:id": {},
  "GET /incidents/:id/export": {
    "text/html": z.string(),
    "text/markdown": z.string(),
    ...json(incidentReport),
  },
  "GET /incidents/:id/snapshots": json(listOf("snapshots", listedSnapshot)),
  "GET /snapshots": pageOf("snapshots", listedSnapshot),
  "POST /incidents/:id/snapshots": json(snapshotInfo),
  "GET /snapshots/:id": json(incidentReport),
  "DELETE /snapshots/:id": {},
  "GET /report": { ...json(periodReport), "text/html": z.string(), "text/markdown": z.string() },
  "GET /status": json(serverStatus),
  "GET /sources": json(listOf("sources", source).extend({ problems: z.array(z.string()) })),
  "GET /causes": json(listOf("causes", cause)),
  "GET /resource": json(resourceHistory),
  "GET /trace": json(traceAnswer),
  "GET /objects": json(listOf("objects", foundObject)),
  "GET /controllers": json(listOf("controllers", controllerSummary)),
  "GET /controller": json(controllerDetail),
  "GET /attempts": json(attemptList),
  "GET /attempt": json(attemptDetail),
  "GET /logs": json(liveLines),
  "GET /events": json(liveLines),
  "GET /stream": { "text/event-stream": z.string() },
  "GET /run": json(z.object({ run: runProgress.nullable() })),
  "GET /incidents/:id/source": json(listOf("frames", sourceFrame)),
  "POST /imports": json(importResult),
  "GET /imports": json(listOf("imports", importSummary)),
  "DELETE /imports/:id": {},
  "POST /demo": json(z.object({ cluster: clusterLabel })),
  "DELETE /clusters/:id": {},
};

/** Routes that read their body themselves. */
export const UPLOADS = new Set(["POST /imports"]);
