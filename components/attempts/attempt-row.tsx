import { ChevronRight, CircleCheck, CircleDashed, CircleX, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Time } from "@/components/time/time";
import { Badge, type Signal } from "@/components/ui/badge";
import type { Attempt } from "@/lib/model/api/attempts";
import type { MarkView } from "@/lib/model/api/marks";
import { formatElapsed } from "./format";

const OUTCOMES: Record<Attempt["outcome"], Signal> = {
  failed: { label: "Failed", icon: CircleX, tone: "danger" },
  succeeded: { label: "Succeeded", icon: CircleCheck, tone: "good" },
  requeued: { label: "Requeued", icon: RotateCw, tone: "neutral" },
  "no-error": { label: "No error", icon: CircleDashed, tone: "neutral", hint: "The log does not say how it ended." },
};

/** With no end in the log, the wait holds the rest of the attempt too. */
function describeTiming({ outcome, milliseconds, timedInFull, waited, waitAsked }: Attempt): string {
  return [
    milliseconds !== null && `took ${timedInFull ? "" : "at least "}${formatElapsed(milliseconds)}`,
    waited !== null
      ? `next ${outcome === "no-error" && !timedInFull ? "within" : "after"} ${formatElapsed(waited)}`
      : waitAsked !== undefined && `asked to wait ${formatElapsed(waitAsked)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function describeChange({ title, changes = [], by }: MarkView): string {
  const paths = changes
    .slice(0, 3)
    .map(({ path }) => path)
    .filter((path) => !title.includes(path.split(".").at(-1) ?? path));
  return `${title}${paths.length > 0 ? `: ${paths.join(", ")}` : ""}${by ? ` (${by})` : ""}`;
}

interface AttemptRowProps {
  attempt: Attempt;
  open: boolean;
  /** Several controllers work on the object. */
  named: boolean;
  onToggle(): void;
}

export function AttemptRow({ attempt, open, named, onToggle }: AttemptRowProps): ReactNode {
  const { number, controller, startedAt, outcome, error, precededBy } = attempt;
  return (
    <button
      data-row
      type="button"
      aria-expanded={open}
      onClick={onToggle}
      className="group flex w-full gap-2 px-4 py-2 text-left -outline-offset-2 hover:bg-inset aria-expanded:bg-inset"
    >
      <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted transition-transform group-aria-expanded:rotate-90" />
      <span className="grid min-w-0 flex-1 grid-cols-1 gap-0.5 text-xs">
        <span className="flex flex-wrap items-center gap-x-3 tabular-nums">
          <span className="w-20">
            <Badge bare {...OUTCOMES[outcome]} />
          </span>
          <Time at={startedAt} />
          <span className="text-muted">{`${named && controller ? `${controller} ` : ""}#${number}`}</span>
          <span className="text-muted max-sm:w-full sm:ml-auto">{describeTiming(attempt)}</span>
        </span>
        {error && <span className="line-clamp-2 font-mono text-soft wrap-anywhere">{error}</span>}
        {precededBy.length > 0 && (
          <span className="line-clamp-2 text-accent wrap-anywhere">
            After: {precededBy.map(describeChange).join("; ")}
          </span>
        )}
      </span>
    </button>
  );
}
