import { abridge } from "@/lib/kube/abridge";
import { changedFields, describeField, type FieldChange, ownersOf, writtenPartOf } from "@/lib/kube/field-owners";
import { BoundedMap } from "@/lib/model/bounded-map";
import { type KubeObject, type ManagedFieldsEntry, refOf } from "@/lib/model/cluster";
import type { Entry } from "@/lib/model/entry";
import { describeRef } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { digest, identityOf } from "./identity";

/** A person who tries a change and rolls it back stops short of this. */
const FIGHT = { reversals: 5, lasting: 20 * SECOND };
/** A deploy tool may undo a change only at its next sync. Writers that take turns by design fight only at a machine's pace. */
const LONGEST_TURN = { usual: 15 * MINUTE, byDesign: 5 * SECOND };
const RUN_BY_PEOPLE = /^(?:kubectl|helm$)/;
const REPORT_INTERVAL = 10 * SECOND;
/** Only an object that was just seen to change is kept whole, so memory is bounded by these. */
const KEPT = { digests: 10_000, objects: 200, characters: 32 * 1024, fields: 20 };
/** These change with whatever else does. */
const BOOKKEEPING = /^metadata\.annotations\.(?:kubectl\.kubernetes\.io\/last-applied|deployment\.kubernetes\.io\/)/;
const UNNAMED = "an unnamed writer";

/** One writer's unbroken run of changes to a field. */
interface Turn {
  manager: string;
  scales: boolean;
  /** It wrote an annotation or removed a label, which is how requests are made and answered. */
  isMessage: boolean;
  /** A digest of the value that it found. */
  found: string;
  at: Millis;
}

interface Contest {
  turn: Turn;
  /** Who had the turn before. */
  rival?: string;
  reversals: number;
  since: Millis;
}

interface History {
  json: string;
  writes: string[];
  contests: Map<string, Contest>;
  reportedAt: Millis;
}

function stampOf({ manager, subresource, time }: ManagedFieldsEntry): string {
  return `${manager}/${subresource}/${time}`;
}

/** Nobody owns a field that was removed, and then only the time of a manager's entry can tell who it was. */
function writerOf(
  object: KubeObject,
  { path, after }: FieldChange,
  { writes }: History,
): ManagedFieldsEntry | undefined {
  const entries = after === undefined ? (object.metadata.managedFields ?? []) : ownersOf(object, path);
  const fresh = entries.filter((entry) => entry.subresource !== "status" && !writes.includes(stampOf(entry)));
  return fresh[0] ?? (after === undefined ? undefined : entries[0]);
}

/** Autoscalers hand a workload over, people roll changes back, and a controller answers a request. */
function alternateByDesign(a: Turn, b: Turn): boolean {
  const arePeople = RUN_BY_PEOPLE.test(a.manager) && RUN_BY_PEOPLE.test(b.manager);
  const areAutoscalers = [a, b].every(({ scales, manager }) => scales && !RUN_BY_PEOPLE.test(manager));
  return arePeople || areAutoscalers || a.isMessage || b.isMessage;
}

function nextContest(last: Contest | undefined, turn: Turn, value: string): Contest {
  if (last?.turn.manager === turn.manager) return last;
  const longest = last && alternateByDesign(last.turn, turn) ? LONGEST_TURN.byDesign : LONGEST_TURN.usual;
  const fresh = { turn, rival: last?.turn.manager, reversals: 0, since: turn.at };
  if (!last || turn.at - last.turn.at > longest || (last.rival ?? turn.manager) !== turn.manager) return fresh;
  // It is enough that one side insists. The other may be an autoscaler, which asks for another number each time.
  const reversals = last.reversals + Number(value === last.turn.found);
  return { ...fresh, reversals, since: last.since };
}

/** Reports a field that two managers keep setting back. It holds digests of the values, and never shows one. */
export class WriteFights {
  private readonly digests = new BoundedMap<string, string>(KEPT.digests);
  private readonly histories = new BoundedMap<string, History>(KEPT.objects);

  constructor(private readonly report: (entry: Entry) => void) {}

  /** For each version that is seen live. */
  upsert(object: KubeObject, now: Millis): void {
    if (object.kind === "Pod" || !object.metadata.managedFields) return;
    const uid = identityOf(object);
    const written = writtenPartOf(object);
    const json = JSON.stringify(written);
    const [before, current] = [this.digests.get(uid), digest(json)];
    this.digests.set(uid, current);
    if (before === undefined || before === current || json.length > KEPT.characters) return;

    const history = this.histories.get(uid) ?? { json, writes: [], contests: new Map(), reportedAt: 0 };
    const changes = changedFields(JSON.parse(history.json), written).filter(
      ({ path }) => !BOOKKEEPING.test(describeField(path)),
    );
    const [fight] = changes.slice(0, KEPT.fields).flatMap((change) => this.follow(object, change, history, now) ?? []);
    if (fight && now - history.reportedAt >= REPORT_INTERVAL) {
      history.reportedAt = now;
      this.report(entryOf(object, fight.field, fight.contest));
    }
    this.histories.set(uid, { ...history, json, writes: object.metadata.managedFields.map(stampOf) });
  }

  private follow(
    object: KubeObject,
    change: FieldChange,
    history: History,
    now: Millis,
  ): { field: string; contest: Contest } | undefined {
    const { contests } = history;
    const field = describeField(change.path);
    const last = contests.get(field);
    const writer = writerOf(object, change, history);
    const manager = writer?.manager ?? (last?.turn.found === digest("") && last.rival ? last.rival : UNNAMED);
    const isMessage = change.path[0] !== "spec" && (change.after === undefined || change.path[1] === "annotations");
    const turn = {
      manager,
      scales: writer?.subresource === "scale",
      isMessage,
      found: digest(change.before ?? ""),
      at: now,
    };
    const contest = nextContest(last, turn, digest(change.after ?? ""));
    contests.delete(field);
    contests.set(field, contest);
    for (const stale of [...contests.keys()].slice(0, -KEPT.fields)) contests.delete(stale);
    const isFight =
      contest.reversals > (last?.reversals ?? 0) &&
      contest.reversals >= FIGHT.reversals &&
      now - contest.since >= FIGHT.lasting;
    return isFight ? { field, contest } : undefined;
  }
}

function entryOf(object: KubeObject, path: string, { turn, rival = UNNAMED, reversals, since }: Contest): Entry {
  const ref = refOf(object);
  const field = abridge(path, 200);
  const managers = [turn.manager, rival].sort();
  const message = `${managers.join(" and ")} keep undoing each other's writes to ${field}`;
  const period = `${Math.ceil((turn.at - since) / reversals / SECOND)}s`;
  return {
    witness: "condition",
    format: "silence",
    time: turn.at,
    level: "error",
    message,
    fields: {},
    raw: `${describeRef(ref)}: ${message} (${reversals} times, about every ${period})`,
    object: ref,
    series: { id: `${identityOf(object)}/write-fight/${since}`, count: reversals, since },
    presumed: {
      cause: "write-fight",
      culprit: {
        type: "FieldManager",
        ...(ref.namespace && { namespace: ref.namespace }),
        name: managers.join(" and "),
      },
      facts: { field, manager: managers.join(), period },
      stopsController: false,
    },
  };
}
