import clsx from "clsx";
import type { ReactNode } from "react";
import { resourceParam } from "@/components/api/addresses";
import { useZone } from "@/components/time/clock";
import { formatTime } from "@/components/time/format";
import { percent } from "@/components/time/range";
import { TEXT_TONES } from "@/components/ui/badge";
import { Bars } from "@/components/ui/bars";
import { formatCount, sum } from "@/components/ui/numbers";
import { updateUrl } from "@/components/ui/url-state";
import { describeRef } from "@/lib/model/ref";
import type { Lane, Pin } from "./lanes";
import { MARK_SIGNALS } from "./mark-signals";

const ROW = "flex h-12 w-full items-center border-b";

/** A resource's label is a button that narrows the evidence to it. */
export function LaneLabel({ lane, selected }: { lane: Lane; selected: boolean }): ReactNode {
  const { resource, counts, title } = lane;
  const content = (
    <>
      <span className="min-w-0 flex-1">
        <span className="block truncate text-xs font-medium">
          {resource?.owner?.name ?? title}
          {resource?.owner && <span className="font-normal text-muted"> › {title}</span>}
        </span>
        {resource && (
          <span className="block truncate text-2xs text-muted">
            {[(resource.owner ?? resource).kind, resource.namespace].filter(Boolean).join(" in ")}
          </span>
        )}
      </span>
      {counts.length > 0 && (
        <span className="text-xs text-muted tabular-nums max-sm:hidden">{formatCount(sum(counts))}</span>
      )}
    </>
  );
  if (!resource) return <div className={clsx(ROW, "gap-2 pr-3 pl-4")}>{content}</div>;
  return (
    <button
      type="button"
      aria-pressed={selected}
      title={`Show only the evidence for ${describeRef(resource)}`}
      onClick={() => updateUrl({ resource: selected ? "" : resourceParam(resource), failure: "", at: "" })}
      className={clsx(ROW, "gap-2 pr-3 pl-4 text-left -outline-offset-2 hover:bg-inset aria-pressed:bg-accent-wash")}
    >
      {content}
    </button>
  );
}

function PinButton({ pin: { marks, position }, selected }: { pin: Pin; selected: boolean }): ReactNode {
  const zone = useZone();
  const label = marks.map(({ time, title }) => `${formatTime(Date.parse(time), zone, "second")} ${title}`).join("\n");
  const telling = marks.findLast(({ type }) => type !== "condition" && type !== "created") ?? marks[0];
  const { icon: Icon, tone } = MARK_SIGNALS[telling.type];
  return (
    <>
      <span style={{ left: percent(position) }} className="absolute top-5 bottom-0 -ml-px border-l border-muted/50" />
      <button
        type="button"
        aria-label={label}
        aria-pressed={selected}
        title={label}
        style={{ left: percent(position) }}
        onClick={() => updateUrl({ mark: selected ? undefined : marks[0].id }, { replace: true })}
        className={clsx(
          "absolute top-0.5 z-1 flex h-5 min-w-5 -translate-x-2.5 items-center gap-0.5 rounded-full border border-line-strong bg-surface px-[3px] text-2xs font-medium hover:z-2 hover:border-current aria-pressed:z-2 aria-pressed:border-current aria-pressed:ring-1",
          TEXT_TONES[tone],
        )}
      >
        <Icon className="size-3" />
        {marks.length > 1 && <span className="pr-0.5 max-sm:hidden">{marks.length}</span>}
      </button>
    </>
  );
}

interface LaneTrackProps {
  lane: Lane;
  /** The count that fills a resource's lane, so that resources can be compared. */
  peak: number;
  selected: boolean;
  selectedPin?: Pin;
}

export function LaneTrack({ lane, peak, selected, selectedPin }: LaneTrackProps): ReactNode {
  return (
    <div className={clsx(ROW, "relative items-end", selected && "bg-accent-wash")}>
      <Bars
        counts={lane.counts}
        peak={lane.resource && peak}
        className={clsx("relative h-6 w-full fill-failure", lane.resource && "opacity-70")}
      />
      {lane.pins.map((pin) => (
        <PinButton key={pin.marks[0].id} pin={pin} selected={pin === selectedPin} />
      ))}
    </div>
  );
}
