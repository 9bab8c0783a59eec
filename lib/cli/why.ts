import { createClassifier } from "@/lib/causes/classifier";
import { connect } from "@/lib/cluster/connection";
import { loadTargets, type Target } from "@/lib/cluster/kubeconfig";
import { type Inspection, inspectCluster } from "@/lib/collector/inspect";
import { inspectFiles } from "@/lib/collector/inspect-files";
import { concerns } from "@/lib/incidents/concerns";
import type { KindRef } from "@/lib/kube/edges/edge";
import { type ObjectAnswer, requireKnown } from "@/lib/mcp/answers";
import { type Remote, remoteAnswers, remoteTrace } from "@/lib/mcp/remote-answers";
import { UserError } from "@/lib/model/errors";
import type { Ref } from "@/lib/model/ref";
import { withSight } from "@/lib/model/sight";
import type { Millis } from "@/lib/model/time";
import type { Trace } from "@/lib/model/views";
import { analyzeFiles } from "@/lib/pipeline/read-files";
import { rateIncidents } from "@/lib/queries/rated-incident";
import { withIncidents } from "@/lib/queries/trace";
import { detailsOf } from "@/lib/queries/unstored";
import { renderDiagnosis } from "@/lib/reports/terminal-diagnosis";
import { locate } from "@/lib/trace/locate";
import { traceObject } from "@/lib/trace/trace";
import type { KubeconfigFlags, RulesFlags } from "./flags";
import { inputsFrom, loadTeamRules } from "./inputs";
import { printJson, printNotice, terminalOptions } from "./output";
import { type Waiting, waitUntilReady } from "./why-wait";

/** Whom to ask: a running Retrace, some files, or else the cluster. */
export interface AskingFlags extends KubeconfigFlags, RulesFlags {
  url?: string;
  cluster?: string;
  from?: string[];
  context?: string;
}

interface WhyFlags extends AskingFlags {
  namespace?: string;
  json?: boolean;
  wait?: Millis;
}

export function targetOf({ kubeconfig, context }: AskingFlags): Target {
  const { targets, problem } = loadTargets({ kubeconfig, contexts: context ? [context] : [] });
  if (!targets[0]) throw new UserError(problem ?? "There is no cluster to ask; give one with --kubeconfig.");
  return targets[0];
}

export function remoteOf({ url, cluster }: AskingFlags): Remote | undefined {
  if (cluster && !url)
    throw new UserError("--cluster goes with --url; for a cluster of your kubeconfig, use --context.");
  return url ? { url, cluster, token: process.env.RETRACE_TOKEN } : undefined;
}

export async function diagnoseObject(object: KindRef, flags: AskingFlags): Promise<ObjectAnswer> {
  const remote = remoteOf(flags);
  if (remote) return remoteAnswers(remote).diagnose(object);
  const classifier = createClassifier(await loadTeamRules(flags.rules));
  const inspection = flags.from
    ? inspectFiles(await analyzeFiles(inputsFrom(flags.from), { classifier }), { classifier, object })
    : inspectCluster(targetOf(flags), { classifier, lookBack: flags.since, object });
  return diagnosisIn(await inspection, object);
}

export function diagnosisIn(inspection: Inspection, object: Ref): ObjectAnswer {
  const { scope, ref = object, exists, records, marks, blindSpots, trace } = inspection;
  const subjects = [ref, ...(trace?.blocker?.path ?? [])];
  const ownIds = new Set(
    records.filter((record) => subjects.some((subject) => concerns(record, subject))).map(({ id }) => id),
  );
  const details = detailsOf(records, scope, marks);
  const own = details.filter(({ id }) => ownIds.has(id));
  const rootIds = own.flatMap(({ related }) =>
    related.filter(({ relation }) => relation === "caused-by").map(({ id }) => id),
  );
  const roots = [...new Set(rootIds)].flatMap((id) => details.find((detail) => detail.id === id) ?? []);
  return {
    resource: ref,
    exists,
    trace: trace ? withIncidents(trace, rateIncidents(records, Date.now())) : null,
    incidents: [...new Set([...roots, ...own])],
    blindSpots,
    context: scope.context,
  };
}

/** Reading every witness takes seconds, so waiting goes by the objects and their events alone. */
async function waitInCluster(object: KindRef, flags: AskingFlags, waiting: Waiting): Promise<Trace> {
  const [target, classifier] = [targetOf(flags), createClassifier(await loadTeamRules(flags.rules))];
  const connection = connect(target);
  try {
    const { reader } = connection;
    const scope = {
      key: await connection.identify(),
      name: target.name,
      context: target.context,
      type: "cluster",
    } as const;
    const ref = await locate(reader, object, target.namespace);
    return await waitUntilReady(
      () => traceObject(ref, { scope, reader, classifier, records: [], now: Date.now() }),
      waiting,
    );
  } finally {
    connection.close();
  }
}

async function waitFor(object: KindRef, flags: AskingFlags, timeout: Millis): Promise<ObjectAnswer> {
  const waiting = { timeout, onChange: (verdict: string) => printNotice(`Waiting: ${verdict}`) };
  const remote = remoteOf(flags);
  const trace = remote
    ? await waitUntilReady(async () => (await remoteTrace(remote, object)).trace, waiting)
    : await waitInCluster(object, flags, waiting);
  if (trace.ready) return { resource: trace.root.ref, exists: true, trace, incidents: [], blindSpots: [] };
  return diagnoseObject(object, flags);
}

export async function why(words: string[], flags: WhyFlags): Promise<void> {
  const [kind, name, extra] = words.join("/").split("/");
  if (!kind || !name || extra !== undefined)
    throw new UserError("Name the object as KIND/NAME, as in deployment/web -n shop.");
  const object = { kind, name, namespace: flags.namespace };
  const answer =
    flags.wait === undefined ? await diagnoseObject(object, flags) : await waitFor(object, flags, flags.wait);
  if (flags.wait === undefined) requireKnown(answer);
  else process.exitCode = answer.trace?.ready ? 0 : 1;
  if (flags.json) printJson({ version: 1, ...answer, ...withSight(answer) });
  else process.stdout.write(renderDiagnosis(answer, terminalOptions()));
}
