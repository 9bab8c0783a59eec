import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { counted, formatBytes } from "@/components/ui/numbers";
import type { ImportProgress } from "@/lib/model/views";

const POLL_INTERVAL = 400;

/** While it is shown it polls the status, since reading lines without failures stores nothing and so sends no event. */
export function ImportProgressBar({ progress }: { progress: ImportProgress }): ReactNode {
  useApi("/status", { refetchInterval: POLL_INTERVAL });
  const { name, bytes, totalBytes, lines } = progress;
  return (
    <div className="grid gap-1.5 rounded-md bg-accent-wash px-3 py-2">
      <p className="flex flex-wrap justify-between gap-x-4">
        <span className="min-w-0 font-medium wrap-anywhere">Reading {name}</span>
        <span className="text-soft tabular-nums">
          {counted(lines, "line")} · {formatBytes(bytes)}
          {totalBytes ? ` of ${formatBytes(totalBytes)}` : ""}
        </span>
      </p>
      <progress
        aria-label={`Reading ${name}`}
        max={totalBytes || undefined}
        value={totalBytes ? bytes : undefined}
        className="progress"
      />
    </div>
  );
}
