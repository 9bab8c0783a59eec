import type { Trace, TraceNode } from "./views";

/** A node and all that lie below it. */
export function nodesOf(node: TraceNode): TraceNode[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

/** Whether a reader should see it without asking: it holds its parent up, or it hides whether it does. */
export function needsAttention({ holdsUp, state, ref, relation = "" }: TraceNode): boolean {
  return (
    holdsUp ||
    state === "failing" ||
    (state === "missing" && !relation.startsWith("optionally")) ||
    (state === "unread" && ref.kind !== "Secret")
  );
}

/** Null where the traced object could not be read. */
export function existsIn(trace: Trace | null | undefined): boolean | null {
  return !trace || trace.root.state === "unread" ? null : trace.root.state !== "missing";
}
