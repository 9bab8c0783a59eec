import { pluralOf } from "@/lib/kube/kinds";
import { templateOf } from "@/lib/kube/wording";
import { bears, isReady, type Link, type Vertex } from "./graph";

/** The way from an object down to the deepest thing that holds it up. With no links, that is the object itself. */
export interface Blockage {
  links: Link[];
  blocker: Vertex;
  /** The blocker waits for something on this same way. */
  waitsOn?: Vertex;
  /** The blocker is idle on purpose, and nothing on the way has failed for it. */
  intended: boolean;
}

const GRAVITY: Partial<Record<Vertex["readiness"]["state"], number>> = {
  missing: 4,
  failing: 3,
  suspended: 2,
  progressing: 1,
};

const WAIT_TIMEOUT = /context deadline exceeded|(?:timed out|timeout) waiting/i;
const CALL = /:\/\/|\bdial\b|rpc error/;

export function pathOf(root: Vertex, { links }: Blockage): Vertex[] {
  return [root, ...links.map(({ to }) => to)];
}

/** What the blocker waits for in turn, unless it is meant to. */
export function cycleOf({ blocker, waitsOn }: Blockage): Vertex | undefined {
  return blocker.readiness.intended ? undefined : waitsOn;
}

/** It only says that it is not ready, and the objects that would say why could not be read. */
export function hidesItsCause({ readiness, isPartlyUnread, object }: Vertex): boolean {
  const { hasOwnError, ownFix, intended } = readiness;
  // A Job that has failed waits for nothing, and nor does a delete wait for what its object needs.
  const hasEnded = object?.kind === "Job" || object?.metadata.deletionTimestamp;
  return isPartlyUnread === true && !(hasOwnError || ownFix || intended || hasEnded);
}

function gravityOf({ readiness }: Vertex): number {
  return GRAVITY[readiness.state] ?? 0;
}

/** Whether an object's own error points at another, by its name or its kind. */
function blames({ readiness: { message = "" } }: Vertex, { ref }: Vertex): boolean {
  const words = message
    .toLowerCase()
    .split(/[^\w.-]+/)
    .map((word) => word.replace(/\.$/, ""));
  return [ref.name, ref.kind, pluralOf(ref.kind)].some((name) => words.includes(name.toLowerCase()));
}

/** A Deployment copies its ReplicaSet's error, and keeps the copy when a later attempt names another pod. */
function copiesError({ readiness: { message = "" } }: Vertex, { readiness: { message: original } }: Vertex): boolean {
  return !!original && (message.includes(original) || templateOf(message) === templateOf(original));
}

/** Its controller waited for its parts in vain, and does not say for which. A call that timed out names its address. */
function timedOutWaiting({ readiness: { message = "" } }: Vertex): boolean {
  return WAIT_TIMEOUT.test(message) && !CALL.test(message);
}

/** Whether trouble at the end of a link is any concern of the object that it starts from. */
function reaches({ edge, to }: Link, below: Blockage): boolean {
  if (edge.bearing === "part") return !below.intended;
  return !(edge.bearing === "backend" && to.readiness.answersCalls);
}

/** Whether trouble below an object accounts for the object's own. */
function explains(from: Vertex, link: Link, below: Blockage): boolean {
  const [{ edge, to }, { hasOwnError, ownFix }] = [link, from.readiness];
  if (ownFix || !reaches(link, below)) return false;
  // A claim that waits for this very pod to be placed is no reason that it has not been.
  if (below.intended && below.waitsOn === from) return false;
  // A part is absent because its maker has not got to make it.
  if (edge.bearing === "part" && to.readiness.state === "missing" && gravityOf(from) > 0) return false;
  if (!hasOwnError || copiesError(from, to)) return true;
  if (blames(from, to) || (edge.bearing === "part" && timedOutWaiting(from))) return true;
  // What it is made of may be failing beside its own error, and its controller sees only the status of what it needs.
  const looksReady = isReady(to) && !to.readiness.isBare;
  if (edge.bearing === "part" || edge.relation === "owns" || looksReady) return false;
  // What it needs has to be mended in any case.
  return below.blocker.readiness.state !== "progressing";
}

/** Finds what holds up each object of one graph. */
export class Blockers {
  private readonly known = new Map<Vertex, Blockage | undefined>();
  private readonly above = new Set<Vertex>();

  /** Undefined where nothing is known to hold it up. */
  of(vertex: Vertex): Blockage | undefined {
    if (!this.known.has(vertex)) {
      this.above.add(vertex);
      const blockage = this.find(vertex);
      this.above.delete(vertex);
      this.known.set(vertex, blockage);
    }
    return this.known.get(vertex);
  }

  /** Whether the linked object is among those that keep this one from being ready. */
  holdsUp(from: Vertex, link: Link): boolean {
    const below = bears(link.edge, from) ? this.of(link.to) : undefined;
    return below !== undefined && reaches(link, below);
  }

  private find(vertex: Vertex): Blockage | undefined {
    const bearing = vertex.links.filter(({ edge }) => bears(edge, vertex));
    // A Service has no endpoint simply because its workload has no pod.
    const suffers = gravityOf(vertex) > 0 && vertex.ref.kind !== "Service" && !vertex.readiness.intended;
    const candidates = bearing.flatMap((link) => {
      const below = this.above.has(link.to) ? undefined : this.of(link.to);
      return below && explains(vertex, link, below)
        ? { ...below, links: [link, ...below.links], intended: below.intended && !suffers }
        : [];
    });
    const rank = ({ links: [first], blocker, intended }: Blockage): number =>
      gravityOf(blocker) + (first && blames(vertex, first.to) ? 10 : 0) - (intended ? 1.5 : 0);
    const [deepest] = candidates.sort((a, b) => rank(b) - rank(a));
    if (deepest || gravityOf(vertex) === 0) return deepest;
    const waitsOn = bearing.find(
      ({ edge, to }) =>
        this.above.has(to) &&
        edge.bearing === "prerequisite" &&
        !edge.inferred &&
        (vertex.readiness.intended || blames(vertex, to)),
    );
    return { links: [], blocker: vertex, waitsOn: waitsOn?.to, intended: vertex.readiness.intended === true };
  }
}
