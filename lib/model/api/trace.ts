import { z } from "zod";
import { fix } from "./advice";
import { clusterLabel, ref, severity, status, text, time } from "./common";

const traceState = z
  .enum(["ready", "waiting", "progressing", "failing", "missing", "suspended", "unknown", "unread"])
  .describe(
    "`waiting`: its own status shows no trouble, and something below it does. `unknown`: it has no status that tells. `unread`: it could not, or may not, be read.",
  );
export type TraceState = z.infer<typeof traceState>;

export const traceNode = z
  .object({
    ref,
    relation: text.optional().describe("What its parent does with it, such as `owns` or `mounts`."),
    inferred: z.boolean().optional().describe("The edge from its parent rests on a convention or a likeness."),
    state: traceState,
    summary: text.describe("Follows the object's name in a sentence."),
    message: text.optional().describe("The object's own words, redacted."),
    since: time.nullable(),
    holdsUp: z.boolean().describe("It keeps its parent from being ready. The others are folded."),
    onPath: z.boolean().describe("It is the blocker, or lies on the way to it."),
    repeated: z.boolean().optional().describe("What lies below it is shown where it first occurs."),
    incident: z.object({ id: text, title: text, status, severity }).optional(),
    lastAttempt: z
      .object({ at: time, outcome: z.enum(["failed", "reconciled", "reported"]) })
      .optional()
      .describe("`reconciled`: an attempt logged no failure. `reported`: its controller last wrote its status then."),
    notes: z.array(text).describe("What was left out below it, because of a bound or a missing right."),
    get children() {
      return z.array(traceNode).describe("Those that hold it up come first.");
    },
  })
  .meta({ id: "TraceNode" });
export type TraceNode = z.infer<typeof traceNode>;

const blocker = z.object({
  ref,
  path: z.array(ref).describe("From the traced object down to the blocker."),
  cause: text.optional().describe("An id from /causes, where the rules know it."),
  lastLine: z.object({ container: text, text }).optional().describe("The decisive line of a failing container's log."),
  final: z.boolean().describe("Waiting will not end it."),
  fixes: z.array(fix).describe("Best first."),
});

export const trace = z
  .object({
    at: time,
    ready: z.boolean(),
    verdict: text.describe("One sentence, which names the blocker."),
    blocker: blocker.nullable().describe("Null where it is ready, or where nothing tells."),
    owners: z.array(ref).describe("What owns the traced object, nearest first."),
    root: traceNode,
  })
  .meta({ id: "Trace" });
export type Trace = z.infer<typeof trace>;

export const clusterTrace = z
  .object({ cluster: clusterLabel, context: text.optional().describe("The context that its commands use."), trace })
  .meta({ id: "ClusterTrace" });
export type ClusterTrace = z.infer<typeof clusterTrace>;

export const traceAnswer = z.union([
  clusterTrace,
  z.object({ trace: z.null(), reason: text.describe("No followed cluster serves such an object.") }),
]);
export type TraceAnswer = z.infer<typeof traceAnswer>;

export const foundObject = z.object({ cluster: clusterLabel, ref }).meta({ id: "FoundObject" });
export type FoundObject = z.infer<typeof foundObject>;
