import { quoted, unique } from "@/lib/diagnosis/prose";
import { lastWriteTo } from "@/lib/kube/managed-fields";
import { describeRef } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import type { TraceNode } from "@/lib/model/views";
import { redact } from "@/lib/parsing/redact";
import { withoutPage } from "@/lib/rules/text/unwrap";
import { type Blockage, type Blockers, cycleOf, hidesItsCause } from "./blocker";
import type { Link, Vertex } from "./graph";

const LONGEST_MESSAGE = 600;
const MOST_NOTES = 4;

function messageOf({ readiness: { message } }: Vertex): string | undefined {
  const text = message && withoutPage(redact(message));
  return text && text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
}

/** A role that may list few kinds is refused dozens. */
function notesOf({ notes }: Vertex): string[] {
  const distinct = unique(notes);
  const more = distinct.length - MOST_NOTES;
  return more > 1 ? [...distinct.slice(0, MOST_NOTES), `There are ${more} more such limits.`] : distinct;
}

/** An object that has no status of its own is only as well as what could be read of its parts. */
export function stateOf(vertex: Vertex, blockage: Blockage | undefined): TraceNode["state"] {
  const { state, isBare } = vertex.readiness;
  if (blockage && (state === "ready" || state === "unknown")) return "waiting";
  return isBare && vertex.isPartlyUnread ? "unknown" : state;
}

/** The graph as a tree. An object that several others wait for is opened once, on the way to the blocker if it lies there. */
export function treeOf(root: Vertex, blockers: Blockers): TraceNode {
  const path = blockers.of(root)?.links ?? [];
  const opened = new Set<Vertex>();

  function nodeOf(vertex: Vertex, via: Pick<TraceNode, "relation" | "inferred" | "holdsUp" | "onPath">): TraceNode {
    const isRepeat = opened.has(vertex);
    opened.add(vertex);
    const rank = (link: Link): number => (path.includes(link) ? 2 : Number(blockers.holdsUp(vertex, link)));
    const links = isRepeat ? [] : vertex.links.toSorted((a, b) => rank(b) - rank(a));
    const reported = vertex.object && lastWriteTo(vertex.object, "status");
    return {
      ref: vertex.ref,
      ...via,
      state: stateOf(vertex, blockers.of(vertex)),
      summary: vertex.readiness.summary,
      message: messageOf(vertex),
      since: toRfc3339(vertex.readiness.since),
      ...(isRepeat && vertex.links.length > 0 && { repeated: true }),
      ...(reported && { lastAttempt: { at: toRfc3339(reported.time), outcome: "reported" as const } }),
      notes: isRepeat ? [] : notesOf(vertex),
      children: links.map((link) => {
        const { relation, inferred } = link.edge;
        return nodeOf(link.to, {
          relation,
          ...(inferred && { inferred }),
          holdsUp: rank(link) > 0,
          onPath: rank(link) > 1,
        });
      }),
    };
  }
  return nodeOf(root, { holdsUp: false, onPath: blockers.of(root) !== undefined });
}

/** `error` is what the blocker's incident says, for a blocker whose status says nothing. */
export function verdictOn(root: Vertex, blockage: Blockage | undefined, error: string | undefined): string {
  const [name, { summary, isBare }] = [describeRef(root.ref), root.readiness];
  if (!blockage) {
    const state = stateOf(root, undefined);
    if (state === "ready" && root.isPartlyUnread)
      return `${name} says that it is ready, and not all that it is made of could be read.`;
    if (state === "ready") return `${name} is ready.`;
    if (state === "unread") return `${name} ${summary}, so nothing tells whether it is ready.`;
    return `Nothing tells whether ${name} is ready: ${isBare ? "not all that it needs could be read" : `it ${summary}`}.`;
  }
  const { blocker, links } = blockage;
  const words = error?.includes(blocker.readiness.summary) ? undefined : (error ?? messageOf(blocker));
  const caveat = hidesItsCause(blocker) ? ". Not all that it waits for could be read" : "";
  const waitsOn = cycleOf(blockage);
  const trouble = waitsOn
    ? `in turn waits for ${describeRef(waitsOn.ref)}`
    : `${blocker.readiness.summary}${words ? `: ${quoted(words)}` : ""}${caveat}`;
  if (links.length === 0)
    return blocker.object && !blocker.readiness.intended
      ? `${name} is not ready: it ${trouble}.`
      : `${name} ${trouble}.`;
  const likely = links.some(({ edge }) => edge.inferred) ? "probably " : "";
  return `${name} is ${likely}held up by ${describeRef(blocker.ref)}, which ${trouble}.`;
}
