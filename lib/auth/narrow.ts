import { hasUnattributed } from "@/lib/model/access";
import type { IncidentRecord } from "@/lib/model/incident";
import { classKey, classOf, type ObjectClass } from "@/lib/model/ref";
import { rebuild } from "./rebuild";
import type { Rights } from "./rights";

const MAX_VIEWS_PER_INCIDENT = 16;

/** The questions that decide how much of an incident is visible, and the views that their answers have led to. */
interface Questions {
  resources: ObjectClass[];
  /** The namespaces of the controllers that logged it. */
  origins: (string | undefined)[];
  views: Map<string, IncidentRecord>;
}

/** A stored record is replaced and never changed. */
const questionsByRecord = new WeakMap<IncidentRecord, Questions>();

function questionsOn(record: IncidentRecord): Questions {
  const known = questionsByRecord.get(record);
  if (known) return known;
  const classes = record.resources.map(({ ref }) => classOf(ref));
  const questions: Questions = {
    resources: [...new Map(classes.map((objects) => [classKey(objects), objects])).values()],
    origins: [...new Set(record.origins.map(({ namespace }) => namespace))],
    views: new Map(),
  };
  questionsByRecord.set(record, questions);
  return questions;
}

async function all(answers: Promise<boolean>[]): Promise<boolean> {
  return !(await Promise.all(answers)).includes(false);
}

/** Failures that name no object are just lines of a controller's log. Past the cap, they may be about any namespace. */
async function seesUnattributed(record: IncidentRecord, { origins }: Questions, rights: Rights): Promise<boolean> {
  if (!hasUnattributed(record)) return true;
  if (record.resourcesCapped && !(await rights.read({}))) return false;
  return origins.length > 0 ? all(origins.map((namespace) => rights.readLogs(namespace))) : rights.readLogs(undefined);
}

/** Live checks were made with Retrace's rights, so they are shown only to someone who could have made them. */
function seesChecks({ diagnosis }: IncidentRecord, rights: Rights): Promise<boolean> {
  if (!diagnosis) return Promise.resolve(true);
  return diagnosis.read ? all(diagnosis.read.map((objects) => rights.read(objects))) : rights.readEverything();
}

/** The very same record when all of it is visible, a rebuilt one when some is, and otherwise null. */
export async function narrow(record: IncidentRecord, rights: Rights): Promise<IncidentRecord | null> {
  if (await rights.readEverything()) return record;
  const questions = questionsOn(record);
  const resources = await Promise.all(questions.resources.map((objects) => rights.read(objects)));
  if (resources.length > 0 && !resources.includes(true)) return null;
  const failures = !resources.includes(false) && (await seesUnattributed(record, questions, rights));
  if (resources.length === 0 && !failures) return null;

  const origins = await Promise.all(
    questions.origins.map(
      async (namespace) => (await rights.read({ kind: "Pod", namespace })) || rights.readLogs(namespace),
    ),
  );
  const checks = failures && (await seesChecks(record, rights));
  const line = record.diagnosis?.lastLine;
  const lastLine = !line || (await rights.readLogs(line.namespace));
  if (checks && lastLine && !origins.includes(false)) return record;

  // Equal answers give the same object, so what queries remember of a record is shared between requests.
  const answers = [failures, checks, lastLine, ...resources, ...origins].map(Number).join("");
  const known = questions.views.get(answers);
  if (known) return known;
  const classes = new Set(questions.resources.filter((_, index) => resources[index]).map(classKey));
  const view = rebuild(record, {
    resources: record.resources.filter(({ ref }) => classes.has(classKey(classOf(ref)))),
    origins: record.origins.filter(({ namespace }) => origins[questions.origins.indexOf(namespace)]),
    allFailures: failures,
    checks,
    lastLine,
  });
  if (questions.views.size >= MAX_VIEWS_PER_INCIDENT) questions.views.clear();
  questions.views.set(answers, view);
  return view;
}
