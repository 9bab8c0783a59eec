import { z } from "zod";
import { check, fix } from "./advice";
import { facts } from "./causes";
import { clusterLabel, count, ref, severity, status, text, time, workload } from "./common";
import { importLabel } from "./imports";
import { mark } from "./marks";
import { mute } from "./triage";

export const resource = ref
  .extend({ count, owner: ref.optional(), guessed: z.boolean().optional() })
  .meta({ id: "Resource" });
export type Resource = z.infer<typeof resource>;

export const incident = z
  .object({
    id: text,
    cluster: clusterLabel.nullable().describe("Null for files."),
    cause: text.describe("An id from /causes."),
    culprit: z.object({ type: text, namespace: text.optional(), name: text }).nullable(),
    title: text,
    status,
    severity,
    count: count.describe("Failed attempts."),
    countInRange: count
      .optional()
      .describe("Those that match, where a range is given or a filter takes only some. Old times are approximate."),
    firstSeen: time.nullable(),
    lastSeen: time.nullable(),
    controllers: z.array(text),
    resources: z.array(resource).describe("The first page, most failures first."),
    resourceCount: count,
    permissions: z
      .array(
        z.object({ subject: text, verb: text, group: text.optional(), resource: text, namespace: text.optional() }),
      )
      .optional(),
    checks: z.array(check),
    fixes: z.array(fix).describe("Best first."),
    summary: text.describe("The innermost error, as one line."),
    regressed: z.boolean(),
    setAside: text.optional().describe("For noise: why it is not an incident of its own."),
    root: z.object({ id: text, title: text }).optional().describe("For a symptom: the incident that it follows from."),
    symptoms: z
      .array(z.object({ id: text, title: text, cause: text, count }))
      .optional()
      .describe("What follows from it, and needs no fix of its own. Each is listed as noise, under its own id."),
    mute: mute.nullable().describe("Null unless a mute is in force."),
    sparkline: z.array(count).describe("Failures in equal steps over the requested range, or else over its life."),
  })
  .meta({ id: "Incident" });
export type Incident = z.infer<typeof incident>;

const relatedIncident = incident
  .pick({ id: true, title: true, cause: true, status: true, severity: true, cluster: true })
  .extend({ relation: z.enum(["caused-by", "causes", "same-resource", "other-cluster"]), reason: text });
export type RelatedIncident = z.infer<typeof relatedIncident>;

export const incidentDetail = incident
  .extend({
    causeTitle: text,
    explanation: text,
    runbook: text.optional(),
    chain: z.array(text).describe("The wrapped errors of the latest failure, outermost first."),
    facts,
    grouping: z
      .object({ fingerprint: text, reason: text, formerIds: z.array(text).optional() })
      .describe("Why these failures are one incident."),
    workloads: z.array(workload).describe("The followed controllers that logged it."),
    nextRetryAt: time.nullable(),
    precededBy: z.array(mark).describe("What changed shortly before the first failure, latest first."),
    related: z.array(relatedIncident).describe("Root causes first."),
    recording: z.boolean().describe("It comes from the demo's recording."),
    known: z.boolean().optional().describe("Set only by `analyze --baseline`: whether the baseline lists it."),
    context: text.optional().describe("The kubeconfig context that its commands use."),
    imports: z.array(importLabel).optional().describe("For files: the imports that it comes from, oldest first."),
    history: z.array(mark).optional().describe("Its notes, mutes and changes of state, latest first."),
  })
  .meta({ id: "IncidentDetail" });
export type IncidentDetail = z.infer<typeof incidentDetail>;
