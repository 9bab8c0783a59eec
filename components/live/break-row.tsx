import type { ReactNode } from "react";
import { Time } from "@/components/time/time";
import { formatDuration } from "@/lib/model/time";
import type { LiveGap } from "@/lib/model/views";

function Gap({ from, to, title, reason }: LiveGap): ReactNode {
  return (
    <>
      <strong className="font-semibold text-caution">
        Gap of {formatDuration(Date.parse(to) - Date.parse(from))} from <Time at={from} style="second" />.
      </strong>{" "}
      {title}. {reason}
    </>
  );
}

/** A place where the lines above and below may not be neighbours. */
export function BreakRow({ row }: { row: { gap: LiveGap } | { notice: string } }): ReactNode {
  return (
    <span className="hatched min-w-0 flex-1 text-center font-sans text-muted">
      <span className="bg-surface box-decoration-clone px-2 wrap-anywhere">
        {"gap" in row ? <Gap {...row.gap} /> : row.notice}
      </span>
    </span>
  );
}
