import { type ReactNode, useState } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { MarkList } from "@/components/timeline/mark-list";
import { buttonStyle } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { counted } from "@/components/ui/numbers";
import { Segmented } from "@/components/ui/segmented";
import type { Attempt, AttemptDetail } from "@/lib/model/api/attempts";
import { AttemptLines, ComparedLines } from "./attempt-lines";

function Detail({ attempt, detail }: { attempt: Attempt; detail: AttemptDetail }): ReactNode {
  const { lines, linesLeftOut, comparison } = detail;
  const [view, setView] = useState<"lines" | "compare" | "raw">("lines");
  const options = { lines: "Lines", ...(comparison && { compare: "Compare with good" }), raw: "Raw" };
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segmented<typeof view> label="Show" options={options} value={view} onChange={setView} />
        {attempt.incidentId && (
          <Link href={incidentAddress(attempt.incidentId)} className={buttonStyle({ small: true })}>
            Open the incident
          </Link>
        )}
      </div>
      {view === "lines" && <AttemptLines lines={lines} />}
      {view === "raw" && <CodeBlock subject="lines" tall text={lines.map(({ raw }) => raw).join("\n")} />}
      {view === "compare" && comparison && (
        <>
          <p className="text-xs text-muted">
            {comparison.good.number < attempt.number
              ? "The last good attempt before it"
              : "The first good attempt after it"}
            {` is number ${comparison.good.number}, at `}
            <Time at={comparison.good.startedAt} />.
          </p>
          <ComparedLines lines={comparison.lines} />
        </>
      )}
      <p className="text-xs text-muted wrap-anywhere">
        {[
          attempt.controller,
          attempt.origin.pod,
          attempt.id,
          linesLeftOut > 0 && `${counted(linesLeftOut, "line")} from the middle not kept`,
          attempt.outcome === "failed" && !comparison && "no good attempt is kept to compare with",
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
    </>
  );
}

export function OpenedAttempt({ attempt, path }: { attempt: Attempt; path: string }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-3 border-t p-4">
      {attempt.precededBy.length > 0 && <MarkList marks={attempt.precededBy} />}
      <Loaded query={useApi<AttemptDetail>(path)}>{(detail) => <Detail attempt={attempt} detail={detail} />}</Loaded>
    </div>
  );
}
