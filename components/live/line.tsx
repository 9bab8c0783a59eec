import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { Time } from "@/components/time/time";
import { Link } from "@/components/ui/link";
import type { Level } from "@/lib/model/entry";
import { describeRef } from "@/lib/model/ref";
import type { LiveLine } from "@/lib/model/views";

const LEVELS: Record<Level, [label: string, style: string]> = {
  debug: ["DEBUG", "text-muted"],
  info: ["INFO", "text-muted"],
  warning: ["WARN", "text-caution"],
  error: ["ERROR", "text-danger"],
  fatal: ["FATAL", "font-bold text-danger"],
};

function Highlighted({ text, search }: { text: string; search: string }): ReactNode {
  if (!search) return text;
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text
    .split(pattern)
    .map((part, index) => (
      <Fragment key={index}>
        {index % 2 ? <mark className="rounded-xs bg-series-3/50 text-ink">{part}</mark> : part}
      </Fragment>
    ));
}

export interface LineLook {
  raw: boolean;
  wrap: boolean;
  showPod: boolean;
  search: string;
}

function LineContent({ line, raw, wrap, showPod, search }: LineLook & { line: LiveLine }): ReactNode {
  const [level, levelStyle] = line.level ? LEVELS[line.level] : [];
  return (
    <>
      {!raw && (
        <>
          <span className="shrink-0 text-muted">{line.time && <Time at={line.time} style="second" />}</span>
          <span className={clsx("w-[5ch] shrink-0 max-sm:hidden", levelStyle)}>{level}</span>
        </>
      )}
      {showPod && (
        <span title={line.origin?.pod} className="w-[5ch] shrink-0 text-muted max-sm:hidden">
          {line.origin?.pod?.slice(-5)}
        </span>
      )}
      <span className={clsx("min-w-0 flex-1", wrap ? "whitespace-pre-wrap wrap-anywhere" : "truncate")}>
        {raw ? (
          <Highlighted text={line.raw} search={search} />
        ) : (
          <>
            {line.object && (
              <span className="text-accent">
                <Highlighted text={`${describeRef(line.object)} `} search={search} />
              </span>
            )}
            <Highlighted text={line.message} search={search} />
            {line.error && (
              <span className="text-danger">
                <Highlighted text={` ${line.error}`} search={search} />
              </span>
            )}
          </>
        )}
      </span>
      {line.incidentId && (
        <Link
          href={incidentAddress(line.incidentId)}
          className="flex h-4.5 shrink-0 items-center gap-0.5 font-sans font-medium text-accent hover:underline"
        >
          Incident
          <ArrowRight className="size-3" />
        </Link>
      )}
    </>
  );
}

export const Line = memo(LineContent);
