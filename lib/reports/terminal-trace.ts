import { describeRef } from "@/lib/model/ref";
import { formatDuration } from "@/lib/model/time";
import { branchesOf } from "@/lib/model/trace-nodes";
import type { Trace, TraceNode, TraceState } from "@/lib/model/views";
import { formatCount } from "./phrases";
import type { Paint, TerminalPage } from "./terminal-page";

const NAMED_IN_A_FOLD = 3;

const SIGNS: Record<TraceState, [symbol: string, color: "green" | "yellow" | "red" | "dim"]> = {
  ready: ["✓", "green"],
  waiting: ["…", "yellow"],
  progressing: ["…", "yellow"],
  failing: ["✗", "red"],
  missing: ["✗", "red"],
  suspended: ["‖", "yellow"],
  unknown: ["?", "dim"],
  unread: ["?", "dim"],
};

/** A name needs no namespace where its parent has the same. */
function nameOf({ ref }: TraceNode, parent?: TraceNode): string {
  return describeRef(ref.namespace === parent?.ref.namespace ? { ...ref, namespace: undefined } : ref);
}

function describeFolded(folded: TraceNode[], parent: TraceNode): string {
  const names = folded.slice(0, NAMED_IN_A_FOLD).map((node) => nameOf(node, parent));
  const more = folded.length - names.length;
  return `${names.join(", ")}${more > 0 ? ` and ${formatCount(more)} more` : ""}`;
}

function factsOf({ state, since, lastAttempt, incident, repeated }: TraceNode, now: number): string {
  const ago = (time: string): string => formatDuration(Math.max(0, now - Date.parse(time)));
  const facts = [
    since && state !== "ready" && state !== "waiting" && `for ${ago(since)}`,
    lastAttempt?.outcome === "failed" && `last failed ${ago(lastAttempt.at)} ago`,
    incident && `incident ${incident.id}`,
    repeated && "see above",
  ].filter(Boolean);
  return facts.length > 0 ? ` (${facts.join(", ")})` : "";
}

/** The way to the blocker in full, and a line for each object's branches that hold nothing up. */
export function printTree(page: TerminalPage, { root, at, blocker }: Trace): void {
  const { dim, bold } = page.colors;
  const now = Date.parse(at);
  const line = (guide: string, hanging: string, sign: string, text: string, paint?: Paint): void =>
    page.prose(text, guide.length + 2, {
      lead: `${dim(guide)}${sign} `,
      margin: dim(hanging.padEnd(guide.length + 2)),
      paint,
    });

  function print(node: TraceNode, parent: TraceNode | undefined, guide: string, below: string): void {
    const { shown, more, rest } = branchesOf(node);
    const folds: [TraceState, string, TraceNode[]][] = [
      ["waiting", "also not ready", more],
      ["ready", "ready", rest.filter(({ state }) => state === "ready")],
      ["unread", "never read", rest.filter(({ state }) => state === "unread")],
      ["unknown", "not in the way", rest.filter(({ state }) => state !== "ready" && state !== "unread")],
    ];
    const rows = folds.filter(([, , nodes]) => nodes.length > 0);
    const signOf = (state: TraceState): string => page.colors[SIGNS[state][1]](SIGNS[state][0]);
    const isBlocker = node.onPath && !node.children.some(({ onPath }) => onPath);
    const hanging = `${below}${shown.length + rows.length > 0 ? "│" : ""}`;
    const edge = node.relation ? `${node.relation}${node.inferred ? " (inferred)" : ""} ` : "";
    line(
      guide,
      hanging,
      signOf(node.state),
      `${edge}${nameOf(node, parent)}${parent ? ", which" : ""} ${node.summary}${factsOf(node, now)}`,
      isBlocker ? bold : undefined,
    );
    // The verdict has quoted the blocker already.
    const remarks = [
      ...(node.message && !(isBlocker && blocker) && node.state !== "ready" ? [node.message] : []),
      ...node.notes,
    ];
    for (const remark of remarks) line(hanging.padEnd(guide.length), hanging, " ", remark, dim);
    for (const [index, child] of shown.entries()) {
      const isLast = index === shown.length - 1 && rows.length === 0;
      print(child, node, `${below}${isLast ? "└─" : "├─"} `, `${below}${isLast ? "  " : "│ "} `);
    }
    for (const [index, [state, label, nodes]] of rows.entries()) {
      const isLast = index === rows.length - 1;
      line(
        `${below}${isLast ? "└─" : "├─"} `,
        `${below}${isLast ? "" : "│"}`,
        signOf(state),
        `${label}: ${describeFolded(nodes, node)}`,
        dim,
      );
    }
  }
  page.gap();
  print(root, undefined, "", "");
}
