import { lastWriteTo } from "@/lib/kube/managed-fields";
import { BoundedMap } from "@/lib/model/bounded-map";
import { type KubeObject, ownerOf, refOf } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import type { FieldChange } from "@/lib/model/mark";
import { type Millis, SECOND } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { redact } from "@/lib/parsing/redact";
import { digest, identityOf } from "./identity";
import { diffSpecs } from "./spec-diff";

/** Objects whose last version is kept. One in a loop is always among the latest to be written. */
const REMEMBERED = 1000;
const STATES_REMEMBERED = 8;
const MAX_DEPTH = 32;

const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?|\b\d\d:\d\d:\d\d(?:\.\d+)?|\bm=\+[\d.]+/;
const DURATION = /\b\d+(?:\.\d+)?(?:ns|µs|us|ms|s)\b/;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/;
const VOLATILE = new RegExp([TIME, DURATION, UUID].map(({ source }) => source).join("|"), "g");
/** Numbers that measure the reconciling itself, and no work that it does. */
const TALLY =
  /reconcil|(?:attempt|retr(?:y|ie)|tries|sync|loop|run)s?_?(?:count(?:er)?)?$|^count(?:er)?$|resourceVersion$|time(?:stamp)?$|heartbeat/i;
/** Seconds, or a finer unit, since the epoch. */
const EPOCH = /^1[6-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?$/;

interface Version {
  object: KubeObject;
  /** Worked out when the next version comes. */
  substance?: Substance;
  earlierStates: string[];
}

interface Substance {
  spec: string;
  state: string;
}

/** Tells the writes that get an object somewhere from those that only touch it. */
export class Rewrites {
  private readonly latest = new BoundedMap<string, Version>(REMEMBERED);

  see(object: KubeObject, now: Millis): ObjectWrite {
    const uid = identityOf(object);
    const last = this.latest.get(uid);
    const write = { ref: refOf(object), owner: ownerOf(object), time: timeOfWrite(object, now) };
    if (!last) {
      this.latest.set(uid, { object, earlierStates: [] });
      return write;
    }
    const [before, substance] = [last.substance ?? substanceOf(last.object), substanceOf(object)];
    const earlierStates = [...new Set([before.state, ...last.earlierStates])].slice(0, STATES_REMEMBERED);
    this.latest.set(uid, { object, substance, earlierStates });
    // A spec that goes back and forth is a fight between its writers, and gives the controller real work.
    if (substance.spec !== before.spec || !earlierStates.includes(substance.state)) return write;

    const changes = changesBetween(last.object, object);
    const manager = lastWriteTo(object, changes[0]?.path.split(".")[0] ?? "status")?.manager;
    return { ...write, idle: { changes, manager } };
  }
}

/** A watch that resumes delivers old versions in a rush, so each is kept within the second that the server gives it. */
function timeOfWrite(object: KubeObject, now: Millis): Millis {
  const seconds = ["status", "metadata", "spec"].flatMap((field) => lastWriteTo(object, field)?.time ?? []);
  const second = Math.max(...seconds);
  return seconds.length === 0 ? now : Math.min(Math.max(now, second), second + SECOND - 1);
}

function partsOf({ spec, status, metadata: { annotations, labels, finalizers } }: KubeObject): Record<string, unknown> {
  return { status, metadata: { annotations, labels, finalizers }, spec };
}

function substanceOf(object: KubeObject): Substance {
  const { spec, ...state } = partsOf(object);
  return { spec: digest(essenceOf(spec, "", 0)), state: digest(essenceOf(state, "", 0)) };
}

/** A value without its times, ids, tallies and order. */
function essenceOf(value: unknown, key: string, depth: number): string {
  if (depth > MAX_DEPTH) return "";
  const parts = Array.isArray(value)
    ? value.map((item) => essenceOf(item, key, depth + 1))
    : isRecord(value) && Object.entries(value).map(([name, child]) => `${name}:${essenceOf(child, name, depth + 1)}`);
  if (parts) return `{${parts.sort().join()}}`;
  const text = String(value);
  const isTally = /^\d+$/.test(text) && (TALLY.test(key) || key === "observedGeneration");
  return isTally || (EPOCH.test(text) && !/byte|size/i.test(key)) ? "" : text.replace(VOLATILE, "");
}

function changesBetween(before: KubeObject, after: KubeObject): FieldChange[] {
  const hideValues = /secret|credential|password|token/i.test(after.kind);
  return diffSpecs(partsOf(before), partsOf(after), { hideValues }).map((change) => ({
    ...change,
    path: redact(change.path.replace(/^spec\./, "")),
  }));
}
