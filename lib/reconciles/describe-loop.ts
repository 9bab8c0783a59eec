import type { Facts } from "@/lib/model/finding";
import { describeRef, sameObject } from "@/lib/model/ref";
import { formatDuration, SECOND } from "@/lib/model/time";
import { overlap, type Run } from "./hot-loops";

const MOST_FIELDS = 3;
/** Fewer may be a coincidence. */
const FEWEST_TO_BLAME = 5;

/** What a hot run shows, and what wakes it. `beside` holds the other runs around its object. */
export function describeLoop(run: Run, beside: Run[] = []): { summary: string; facts: Facts } {
  const during = [run, ...beside.filter((other) => other.count >= FEWEST_TO_BLAME && overlap(other, run))];
  const [logged, rewritten] = [during.find(({ rewrite }) => !rewrite), during.find(({ rewrite }) => rewrite)];
  const pace = `${run.count} times in ${formatDuration(Math.max(SECOND, run.to - run.from))}`;
  const seen = `${describeRef(run.object)} was ${run.rewrite ? "rewritten" : "reconciled"} ${pace} without a pause.`;

  if (rewritten?.rewrite) {
    const { changes, manager } = rewritten.rewrite;
    const owned = sameObject(rewritten.object, run.object) ? "" : ` to ${describeRef(rewritten.object)}`;
    const paths = changes.slice(0, MOST_FIELDS).map(({ path }) => path);
    const what =
      paths.length > 0
        ? `changes only ${paths.join(", ")}${changes.length > MOST_FIELDS ? " and the like" : ""}`
        : "changes nothing of substance";
    return {
      summary: `${seen} Each write${owned}${manager ? ` by ${manager}` : ""} ${what}${logged ? ", and wakes the controller again" : ""}.`,
      facts: { variant: "rewrite", ...(paths.length > 0 && { field: paths.join(", ") }), ...(manager && { manager }) },
    };
  }
  if (run.wait === undefined || run.wait > (run.to - run.from) / (run.count - 1)) return { summary: seen, facts: {} };
  return { summary: `${seen} Each attempt asks for the next after ${run.wait} ms.`, facts: { variant: "requeue" } };
}
