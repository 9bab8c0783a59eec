import { z } from "zod";
import type { CauseInfo } from "@/lib/model/finding";
import { SOURCE_STATES, SOURCE_TYPES } from "@/lib/model/inventory";
import type * as View from "@/lib/model/views";
import { exactly } from "./exactly";
import { clusterLabel, count, incident, mark, origin, ref, severity, steps, text, time } from "./incidents";

const sourceState = z.enum(SOURCE_STATES);
const facet = z.array(z.object({ value: text, label: text, count }));
const histogram = steps.extend({ series: z.array(z.object({ cause: text, counts: z.array(count) })) }).nullable();

export const cause = exactly<CauseInfo>("Cause")(
  z.object({ id: text, title: text, explanation: text, notThis: text.optional(), examples: z.array(text) }),
);

export const overview = exactly<View.Overview>("Overview")(
  z.object({
    total: count,
    hidden: z.object({ noise: count, muted: count }),
    histogram,
    facets: z.object({
      cluster: facet,
      severity: facet,
      status: facet,
      cause: facet,
      namespace: facet,
      controller: facet,
    }),
  }),
);

export const incidentGroup = exactly<View.IncidentGroup>("IncidentGroup")(
  z.object({
    value: text,
    label: text,
    resource: ref.optional(),
    severity,
    incidentCount: count,
    failureCount: count,
    lastSeen: time.nullable(),
  }),
);

export const resourceHistory = exactly<View.ResourceHistory>("ResourceHistory")(
  z.object({
    cluster: clusterLabel.nullable(),
    ref,
    conditions: z.array(
      z.object({
        type: text,
        status: text,
        reason: text.optional(),
        message: text.optional(),
        lastTransitionTime: text.optional(),
        failing: z.boolean(),
      }),
    ),
    deletedAt: time.nullable(),
    owners: z.array(ref),
    children: z.array(ref),
    incidents: z.array(incident),
    histogram,
    marks: z.array(mark),
  }),
);

export const source = exactly<View.SourceView>("Source")(
  z.object({
    id: text,
    type: z.enum(SOURCE_TYPES),
    name: text,
    namespace: text.optional(),
    workload: text.optional(),
    state: sourceState,
    detail: text.optional(),
    lines: count.optional(),
    lagSeconds: count.optional().describe("How old its latest line was when it arrived."),
    cluster: clusterLabel.nullable(),
    lastLineAt: time.nullable(),
    gaps: z.array(z.object({ from: time, to: time, reason: text })),
  }),
);

export const controllerSummary = exactly<View.ControllerSummary>("Controller")(
  z.object({
    cluster: clusterLabel,
    namespace: text,
    name: text,
    kind: text,
    serviceAccount: text.optional(),
    foundBy: z.array(text),
    lease: ref.optional(),
    replicas: z.array(
      z.object({
        pod: text,
        containers: z.array(text),
        image: text,
        ready: z.boolean(),
        restarts: count,
        leader: z.boolean(),
      }),
    ),
    openIncidents: count,
    failuresLastHour: count,
  }),
);

export const controllerDetail = exactly<View.ControllerDetail>("ControllerDetail")(
  controllerSummary.extend({ incidents: z.array(incident), histogram, marks: z.array(mark), sources: z.array(source) }),
);

export const liveLines = exactly<View.LiveLines>("LiveLines")(
  z.object({
    lines: z.array(
      z.object({
        seq: count,
        time: time.nullable(),
        origin: origin.optional(),
        raw: text,
        level: z.enum(["debug", "info", "warning", "error", "fatal"]).nullable(),
        message: text,
        error: text.optional(),
        object: ref.optional(),
        incidentId: text.optional(),
      }),
    ),
    next: count.describe("The `after` of the next request."),
    skipped: z.boolean(),
    unavailable: text.optional(),
  }),
);

export const importResult = exactly<View.ImportResult>("ImportResult")(
  z.object({ lines: count, failures: count, incidentIds: z.array(text), warnings: z.array(text) }),
);

export const serverStatus = exactly<View.ServerStatus>("ServerStatus")(
  z.object({
    version: text,
    publicUrl: text.nullable(),
    viewer: z.object({ name: text, groups: z.array(text) }).nullable(),
    clusters: z.array(
      clusterLabel.extend({
        type: z.enum(["cluster", "recording", "files"]),
        state: sourceState,
        detail: text.optional(),
      }),
    ),
    problems: z.array(text),
    importing: z.object({ name: text, bytes: count, totalBytes: count.nullable(), lines: count }).nullable(),
  }),
);

export const errorBody = exactly<View.ErrorBody>("Error")(z.object({ error: z.object({ code: text, message: text }) }));
