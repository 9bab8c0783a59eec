import type { ReactNode } from "react";
import { Time } from "@/components/time/time";
import { formatCount } from "@/components/ui/numbers";
import { useSteadyRows, WaitingRows } from "@/components/ui/steady-rows";
import { updateUrl } from "@/components/ui/url-state";
import type { Failure } from "@/lib/model/views";

export const failureKey = ({ id }: Failure): string => id;

interface FailureTableProps {
  failures: Failure[];
  selectedId?: string;
  request?: string;
  /** Follows the last row. */
  children?: ReactNode;
}

export function FailureTable({ failures, selectedId, request = "", children }: FailureTableProps): ReactNode {
  const { rows, ...held } = useSteadyRows(failures, { request, keyOf: failureKey });
  return (
    <>
      <WaitingRows {...held} />
      <div className="relative max-h-54 overflow-y-auto">
        <ul aria-label="Failures" className="py-1">
          {rows.map(({ id, time, witness, resource, summary, repeats }) => (
            <li key={id}>
              <button
                data-row
                type="button"
                aria-pressed={id === selectedId}
                // The time lets a link find this failure again after it has left the first page.
                onClick={() => updateUrl({ failure: id, at: time ?? undefined }, { replace: true })}
                className="flex h-7 w-full items-center gap-3 border-l-2 border-transparent pr-4 pl-3.5 text-left text-xs text-soft -outline-offset-2 hover:bg-inset aria-pressed:border-accent aria-pressed:bg-accent-wash aria-pressed:text-ink"
              >
                {time && <Time at={time} />}
                <span className="w-14 shrink-0 text-muted capitalize">{witness}</span>
                {resource && <span className="w-40 shrink-0 truncate font-medium max-sm:flex-1">{resource.name}</span>}
                <span className={`flex-1 truncate font-mono ${resource ? "max-sm:hidden" : ""}`}>{summary}</span>
                {repeats > 1 && <span className="text-muted tabular-nums">×{formatCount(repeats)}</span>}
              </button>
            </li>
          ))}
        </ul>
        {children}
      </div>
    </>
  );
}
