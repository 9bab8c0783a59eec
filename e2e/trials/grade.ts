import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, type Ref, refKey } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import { DEFAULT_SECONDS, type Fault, type Healthy, type Trial } from "./answer";
import type { History, Statement } from "./replay/replay";

export interface Grade {
  /** Empty when Retrace was right. */
  mistakes: string[];
  falseRecoveries: number;
  /** The incidents of this case that were ever above noise. */
  raised: number;
}

const isRaised = ({ severity }: Statement): boolean => severity !== "noise";
const isOpen = (said: Statement): boolean => isRaised(said) && ["failing", "waiting"].includes(said.status);

export function grade(answer: Fault | Healthy, trial: Trial, all: History[], moments: Map<string, Millis>): Grade {
  const raised = all.filter((history) => history.some(isRaised));
  if ("healthy" in answer) {
    const mistakes = raised.map((history) => `raised ${describe(history)}`);
    return { mistakes, falseRecoveries: 0, raised: raised.length };
  }
  const broken = moments.get(`${answer.name}/broken`);
  if (broken === undefined) throw new Error(`${trial.recording} has no moment ${answer.name}/broken.`);
  const fixed = moments.get(`${answer.name}/fixed`) ?? Infinity;
  // A controller would go on logging a fault that is never fixed, which its recording cannot.
  const recordedUntil = Math.max(...moments.values(), broken + (answer.raisedWithin ?? 0) * SECOND + 1);
  const own = raised.filter((history) => belongsTo(answer, trial, history));
  const falseRecoveries = own.flatMap((history) => recoveriesIn(history, broken, fixed)).length;
  const mistakes = [
    ...(falseRecoveries > 0 ? [`said recovered ${falseRecoveries} times while it was broken`] : []),
    ...(answer.passing ? [] : mistakesWhileBroken(answer, own, broken, Math.min(fixed, recordedUntil))),
    ...(fixed === Infinity ? [] : mistakesOnceFixed(answer, own, fixed)),
  ];
  return { mistakes, falseRecoveries, raised: own.length };
}

function mistakesWhileBroken(fault: Fault, own: History[], broken: Millis, fixed: Millis): string[] {
  if (own.length === 0) return ["raised nothing"];
  const said = own.map(describe).join("; ");
  if (!own.flat().some(({ record }) => fault.causes.includes(record.cause))) return [`wrong cause: ${said}`];
  if (!own.flat().some((statement) => isRight(fault, statement))) return [`wrong object: ${said}`];

  const due = Math.min(broken + (fault.raisedWithin ?? DEFAULT_SECONDS.raisedWithin) * SECOND, fixed - 1);
  const times = [due, ...own.flat().flatMap(({ at }) => (at > due && at < fixed ? [at] : []))].sort((a, b) => a - b);
  const rightAt = (time: Millis): Statement[] =>
    own.flatMap((history) => during(history, time, time)).filter((statement) => isRight(fault, statement));
  const isFailing = ({ status, under }: Statement): boolean => status === "failing" && under === fault.foldsUnder;
  const lapse = times.find((time) => !rightAt(time).some(isFailing));
  if (lapse === undefined) return [];
  return [`${rightAt(lapse)[0]?.status ?? "not raised"} ${Math.round((lapse - broken) / SECOND)} s after the break`];
}

function mistakesOnceFixed(fault: Fault, own: History[], fixed: Millis): string[] {
  const seconds = fault.recoversWithin ?? DEFAULT_SECONDS.recoversWithin;
  return own.flatMap((history) => {
    const later = during(history, fixed + seconds * SECOND, Infinity);
    const wrong = later.find((said) => isOpen(said) || (isRight(fault, said) && said.status !== "recovered"));
    return wrong ? [`${wrong.status} ${seconds} s or more after the fix: ${describe(history)}`] : [];
  });
}

/** A noisy failure that healed is not a claim about the fault. */
function recoveriesIn(history: History, from: Millis, to: Millis): Statement[] {
  return history.filter(
    (said, index) =>
      said.at > from &&
      said.at < to &&
      isRaised(said) &&
      said.status === "recovered" &&
      history[index - 1]?.status !== "recovered",
  );
}

/** The statements that held at any time in a span. */
function during(history: History, from: Millis, to: Millis): Statement[] {
  return history.filter(({ at }, index) => at <= to && (history[index + 1]?.at ?? Infinity) > from);
}

function isRight({ causes, objects, foldsUnder }: Fault, statement: Statement): boolean {
  const { record } = statement;
  // A controller's Deployment is named by being the culprit, or by being where a failure of no object was logged.
  const origins = record.resources.length > 0 ? [] : record.origins;
  const workloads = origins.map(({ namespace, workload = "" }) => ({ kind: "Workload", namespace, name: workload }));
  const named = new Set([...objectsOf(record), ...workloads].map(refKey));
  const isNamed = (ref: Ref): boolean =>
    named.has(refKey(ref)) || (ref.kind === "Deployment" && named.has(refKey({ ...ref, kind: "Workload" })));
  const isShown = isRaised(statement) || (foldsUnder !== undefined && statement.under === foldsUnder);
  return isShown && causes.includes(record.cause) && objects.some(isNamed);
}

export function objectsOf({ resources, culprit }: IncidentRecord): Ref[] {
  const victims = resources.flatMap(({ ref, owner }) => (owner ? [ref, owner] : [ref]));
  return culprit ? [...victims, { ...culprit, kind: culprit.type }] : victims;
}

function belongsTo(fault: Fault, { cases }: Trial, history: History): boolean {
  const text = history
    .flatMap(({ record }) => [record.summary, ...record.chain, ...objectsOf(record).map(describeRef)])
    .join("\n");
  if (fault.mentions) return fault.mentions.test(text);
  return !cases.some((other) => "mentions" in other && other.mentions?.test(text));
}

function describe(history: History): string {
  const { record } = history.findLast(isRaised) ?? (history[0] as Statement);
  return `${record.cause} on ${objectsOf(record).slice(0, 3).map(describeRef).join(", ") || "no object"}`;
}
