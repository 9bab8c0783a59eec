import type { Trace, TraceNode } from "./views";

const MOST_SHOWN = 5;

/** A node and all that lie below it. */
export function nodesOf(node: TraceNode): TraceNode[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

/** Whether a reader should see it without asking: it holds its parent up, or it hides whether it does. */
function needsAttention({ holdsUp, state, ref, relation = "" }: TraceNode): boolean {
  return (
    holdsUp ||
    state === "failing" ||
    (state === "missing" && !relation.startsWith("optionally")) ||
    (state === "unread" && ref.kind !== "Secret")
  );
}

export interface Branches {
  /** What a reader should see without asking. */
  shown: TraceNode[];
  /** In trouble too, but like one that is shown, or past their number. */
  more: TraceNode[];
  /** They hold nothing up. */
  rest: TraceNode[];
}

export function branchesOf({ children }: TraceNode): Branches {
  const troubled = children.filter(needsAttention);
  const isRepeat = (node: TraceNode, index: number): boolean =>
    node.ref.kind === "Pod" &&
    troubled.slice(0, index).some(({ ref, summary }) => ref.kind === "Pod" && summary === node.summary);
  const shown = troubled.filter((node, index) => !isRepeat(node, index)).slice(0, MOST_SHOWN);
  return {
    shown,
    more: troubled.filter((node) => !shown.includes(node)),
    rest: children.filter((node) => !needsAttention(node)),
  };
}

/** Null where the traced object could not be read. */
export function existsIn(trace: Trace | null | undefined): boolean | null {
  return !trace || trace.root.state === "unread" ? null : trace.root.state !== "missing";
}
