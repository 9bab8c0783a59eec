import { ChevronDown, ChevronUp, Download, ListFilter, Pause, Play, WrapText } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { downloadText } from "@/components/ui/download";
import { counted, formatCount } from "@/components/ui/numbers";
import { SearchField } from "@/components/ui/search-field";
import { Segmented } from "@/components/ui/segmented";
import { updateUrl, useUrlChoice } from "@/components/ui/url-state";
import type { SourceView } from "@/lib/model/views";
import { asText } from "./download";
import type { Row } from "./feed";
import type { LineLook } from "./line";
import { LEVEL_FILTERS, passes } from "./line-buffer";
import { LineScroller } from "./line-scroller";
import { createLineSearch } from "./line-search";
import { NoLines, StreamBadge, useStreamState } from "./stream-state";
import { useLiveLines } from "./use-live-lines";

const FORMATS = { parsed: "Parsed", raw: "Raw" };

function useUrlFlag(name: string): [boolean, () => void] {
  const on = useSearchParams().has(name);
  return [on, () => updateUrl({ [name]: on ? undefined : "1" }, { replace: true })];
}

interface LineViewerProps {
  path: string;
  clusterKey: string;
  fileName: string;
  /** Picks the sources that these lines come from. */
  feeds(source: SourceView): boolean;
}

/** More than one pod, or container, adds a column that tells them apart. */
function columnsFor(rows: Row[]): Pick<LineLook, "showPod" | "containerWidth"> {
  const origins = rows.flatMap((row) => ("line" in row && row.line.origin) || []);
  const containers = [...new Set(origins.map(({ container = "" }) => container))];
  return {
    showPod: new Set(origins.map(({ pod }) => pod)).size > 1,
    containerWidth: containers.length > 1 ? Math.max(...containers.map(({ length }) => length)) : 0,
  };
}

export function LineViewer({ path, clusterKey, fileName, feeds }: LineViewerProps): ReactNode {
  const params = useSearchParams();
  const feed = useLiveLines(path);
  const state = useStreamState(feed, clusterKey, feeds);
  const [paused, setPaused] = useState<Row[]>();
  const [current, setCurrent] = useState<{ query: string; key?: number }>();
  const [level, setLevel] = useUrlChoice("level", LEVEL_FILTERS);
  const [format, setFormat] = useUrlChoice("format", FORMATS);
  const [wrap, toggleWrap] = useUrlFlag("wrap");
  const [onlyMatches, toggleOnlyMatches] = useUrlFlag("only");
  const query = params.get("q") ?? "";
  const search = useMemo(() => createLineSearch(query), [query]);
  const pod = params.get("pod");

  const all = paused ?? feed.rows;
  const rows = useMemo(
    () =>
      all.filter(
        (row) => !("line" in row) || passes(row.line, { level, pod, search: onlyMatches ? search : undefined }),
      ),
    [all, level, pod, onlyMatches, search],
  );
  const columns = useMemo(() => columnsFor(all), [all]);
  const lines = useMemo(() => rows.filter((row) => "line" in row), [rows]);
  const matches = useMemo(() => (search ? lines.filter(({ line }) => search.matches(line)) : []), [lines, search]);
  // Another search starts from the latest line again.
  const currentKey = current?.query === query ? current.key : undefined;
  const position = matches.findIndex(({ key }) => key === currentKey);
  const step = (by: 1 | -1): void =>
    setCurrent({ query, key: matches.at(position < 0 ? -1 : (position + by) % matches.length)?.key });
  const download = (): void => downloadText(fileName, asText(rows));

  return (
    <div className="card flex h-[calc(100dvh-8.75rem)] min-h-120 flex-col">
      <div className="flex flex-wrap items-center gap-2 border-b p-2">
        <SearchField
          label="Search lines"
          placeholder="Search lines"
          value={query}
          onChange={(q) => updateUrl({ q }, { replace: true })}
          onEnter={({ shiftKey }) => step(shiftKey ? 1 : -1)}
        />
        {search && (
          <div className="flex items-center">
            <output className="px-1 text-xs text-muted tabular-nums">
              {position >= 0 && `${formatCount(position + 1)} of `}
              {formatCount(matches.length)} matching
            </output>
            <IconButton icon={ChevronUp} label="Previous match" onClick={() => step(-1)} />
            <IconButton icon={ChevronDown} label="Next match" onClick={() => step(1)} />
            <Button small icon={ListFilter} aria-pressed={onlyMatches} onClick={toggleOnlyMatches}>
              Only matches
            </Button>
          </div>
        )}
        <Segmented label="Level" options={LEVEL_FILTERS} value={level} onChange={setLevel} />
        <Segmented label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <Button small icon={WrapText} aria-pressed={wrap} onClick={toggleWrap}>
          Wrap
        </Button>
        <Button small icon={paused ? Play : Pause} onClick={() => setPaused(paused ? undefined : feed.rows)}>
          {paused ? "Resume" : "Pause"}
        </Button>
        <IconButton icon={Download} label="Download these lines" disabled={lines.length === 0} onClick={download} />
      </div>
      {lines.length > 0 || rows.some((row) => "gap" in row) ? (
        <LineScroller
          rows={rows}
          look={{ raw: format === "raw", wrap, search, ...columns }}
          currentKey={position < 0 ? undefined : currentKey}
        />
      ) : (
        <p className="mx-auto grid max-w-xl flex-1 place-items-center p-4 text-center text-muted wrap-anywhere">
          {all.length > 0 ? "No line passes these filters." : <NoLines state={state} keptSince={feed.keptSince} />}
        </p>
      )}
      <div className="flex items-start justify-between gap-4 px-4 py-1.5 text-xs/5 text-muted max-md:order-first max-md:border-b md:border-t">
        <StreamBadge {...state} waiting={paused && (feed.rows.at(-1)?.key ?? 0) - (paused.at(-1)?.key ?? 0)} />
        <span className="shrink-0 tabular-nums">{counted(lines.length, "line")}</span>
      </div>
    </div>
  );
}
