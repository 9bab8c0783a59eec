import clsx from "clsx";
import { ArrowRight, ChevronRight } from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { Time } from "@/components/time/time";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/components/ui/numbers";
import { updateUrl } from "@/components/ui/url-state";
import type { Level } from "@/lib/model/entry";
import type { LiveLine } from "@/lib/model/views";
import { type LineSearch, type Stretch, shownParts } from "./line-search";

const LEVELS: Record<Level, [label: string, style: string]> = {
  debug: ["DEBUG", "text-muted"],
  info: ["INFO", "text-muted"],
  warning: ["WARN", "text-caution"],
  error: ["ERROR", "text-danger"],
  fatal: ["FATAL", "font-bold text-danger"],
};

/** The part of a text between two positions, with the stretches that fall in it marked. */
function highlighted(text: string, stretches: Stretch[], [from, to]: Stretch): ReactNode {
  const edges = [from, ...stretches.flat().map((edge) => Math.min(Math.max(edge, from), to)), to];
  return edges.slice(1).map((end, index) => {
    const part = text.slice(edges[index], end);
    return (
      <Fragment key={index}>
        {index % 2 && part ? <mark className="rounded-xs bg-series-3/50 text-ink">{part}</mark> : part}
      </Fragment>
    );
  });
}

export interface LineLook {
  raw: boolean;
  wrap: boolean;
  showPod: boolean;
  /** In characters; 0 leaves the column out. */
  containerWidth: number;
  search?: LineSearch;
}

function Words({ line, raw, search }: { line: LiveLine } & Pick<LineLook, "raw" | "search">): ReactNode {
  const [object, words] = raw ? ["", line.raw] : shownParts(line);
  const text = object + words;
  const stretches = search?.stretchesIn(text, line, object.length) ?? [];
  return (
    <>
      {object && <span className="text-accent">{highlighted(text, stretches, [0, object.length])}</span>}
      {highlighted(text, stretches, [object.length, text.length])}
    </>
  );
}

interface LineProps extends LineLook {
  line: LiveLine;
  /** It is shown whole, with its raw text, which has the fields that the parsed form leaves out. */
  opened: boolean;
}

function LineContent({ line, opened, raw, wrap, showPod, containerWidth, search }: LineProps): ReactNode {
  const [level, levelStyle] = line.level ? LEVELS[line.level] : [];
  return (
    <>
      <button
        type="button"
        aria-label="The whole line"
        aria-expanded={opened}
        onClick={() => updateUrl({ line: opened ? undefined : String(line.seq) }, { replace: true })}
        className="-mr-2 -ml-2.5 grid size-4.5 shrink-0 place-items-center text-muted hover:text-ink aria-expanded:rotate-90"
      >
        <ChevronRight className="size-3" />
      </button>
      {!raw && (
        <>
          <span className="shrink-0 text-muted">{line.time && <Time at={line.time} style="second" />}</span>
          <span className={clsx("w-[5ch] shrink-0", levelStyle)}>{level}</span>
        </>
      )}
      {showPod && (
        <span title={line.origin?.pod} className="w-[5ch] shrink-0 text-muted">
          {line.origin?.pod?.slice(-5)}
        </span>
      )}
      {containerWidth > 0 && (
        <span
          title={line.origin?.container}
          style={{ width: `${containerWidth}ch` }}
          className="max-w-[20ch] shrink-0 truncate text-muted"
        >
          {line.origin?.container}
        </span>
      )}
      <div
        className={clsx(
          "min-w-0 flex-1 wrap-anywhere max-sm:order-last max-sm:basis-full",
          wrap || opened ? "whitespace-pre-wrap" : "max-sm:line-clamp-3 sm:truncate",
        )}
      >
        <Words line={line} raw={raw} search={search} />
        {opened && !raw && (
          <div className="my-1.5">
            <CodeBlock tall subject="raw text" heading={line.origin?.pod} text={line.raw} />
          </div>
        )}
      </div>
      {line.count && <span className="shrink-0 text-muted">×{formatCount(line.count)}</span>}
      {line.incidentId && (
        <Link
          href={incidentAddress(line.incidentId)}
          className="ml-auto flex h-4.5 shrink-0 items-center gap-0.5 font-sans font-medium text-accent hover:underline"
        >
          Incident
          <ArrowRight className="size-3" />
        </Link>
      )}
    </>
  );
}

export const Line = memo(LineContent);
