import { useSearchParams } from "next/navigation";
import { type ReactNode, useRef } from "react";
import { resourceParam } from "@/components/api/addresses";
import { useZone } from "@/components/time/clock";
import { formatSpan } from "@/components/time/format";
import { percent, positionIn, type Span, spanOf } from "@/components/time/range";
import { RangeDrag } from "@/components/time/range-drag";
import { TimeAxis } from "@/components/time/time-axis";
import { TEXT_TONES } from "@/components/ui/badge";
import { counted } from "@/components/ui/numbers";
import { Panel } from "@/components/ui/panel";
import { formatDuration, SECOND } from "@/lib/model/time";
import type { Timeline } from "@/lib/model/views";
import { LaneLabel, LaneTrack } from "./lane";
import { type Lane, lanesOf } from "./lanes";
import { MarkList } from "./mark-list";
import { MARK_SIGNALS } from "./mark-signals";
import { usePinchZoom, ZoomControls } from "./zoom-controls";

const keyOf = ({ resource, title }: Lane): string => (resource ? resourceParam(resource) : title);

function Legend({ lanes, stepSeconds, unlisted }: { lanes: Lane[]; stepSeconds: number; unlisted: number }): ReactNode {
  const types = new Set(lanes.flatMap(({ pins }) => pins.flatMap(({ marks }) => marks.map(({ type }) => type))));
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap gap-x-4 gap-y-1 px-4 pt-1 pb-2.5 text-xs text-muted *:flex *:items-center *:gap-1.5"
    >
      <li>
        <span className="h-2.5 w-1.5 bg-failure" />
        Failures per {formatDuration(stepSeconds * SECOND)}
      </li>
      {[...types].map((type) => {
        const { icon: Icon, label, tone } = MARK_SIGNALS[type];
        return (
          <li key={type}>
            {type === "gap" ? (
              <span className="hatched size-3 border" />
            ) : (
              <Icon className={`size-3 ${TEXT_TONES[tone]}`} />
            )}
            {label}
          </li>
        );
      })}
      {unlisted > 0 && <li className="ml-auto">No lane for {counted(unlisted, "other resource")}</li>}
    </ul>
  );
}

interface IncidentTimelineProps {
  timeline: Timeline;
  resourceCount: number;
  /** Absent in a snapshot, which has one fixed range. */
  onZoom?(span?: Span): void;
}

export function IncidentTimeline({ timeline, resourceCount, onZoom }: IncidentTimelineProps): ReactNode {
  const params = useSearchParams();
  const tracks = useRef<HTMLDivElement>(null);
  const span = spanOf(timeline);
  usePinchZoom(tracks, span, onZoom);

  const lanes = lanesOf(timeline, span);
  const peak = Math.max(1, ...timeline.lanes.flatMap(({ counts }) => counts));
  const selectedPin = lanes
    .flatMap(({ pins }) => pins)
    .find(({ marks }) => marks.some(({ id }) => id === params.get("mark")));
  const failureTime = Date.parse(params.get("at") ?? "");
  const offsetOf = (time: string): number => positionIn(span, Date.parse(time));

  return (
    <Panel
      title="Timeline"
      note={formatSpan(span.from, span.to, useZone())}
      actions={onZoom && <ZoomControls span={span} canReset={params.has("from") || params.has("to")} onZoom={onZoom} />}
    >
      <div className="grid grid-cols-[7rem_minmax(0,1fr)] pr-4 sm:grid-cols-[17rem_minmax(0,1fr)]">
        <div>
          {lanes.map((lane) => (
            <LaneLabel key={keyOf(lane)} lane={lane} selected={keyOf(lane) === params.get("resource")} />
          ))}
        </div>
        <div ref={tracks} data-testid="tracks">
          <RangeDrag span={span} onSelect={onZoom} className="border-l">
            {timeline.marks
              .filter(({ type }) => type === "gap")
              .map(({ id, time, until = timeline.to }) => (
                <div
                  key={id}
                  style={{ left: percent(offsetOf(time)), width: percent(offsetOf(until) - offsetOf(time)) }}
                  className="hatched absolute inset-y-0"
                />
              ))}
            {lanes.map((lane) => (
              <LaneTrack
                key={keyOf(lane)}
                lane={lane}
                peak={peak}
                selected={keyOf(lane) === params.get("resource")}
                selectedPin={selectedPin}
              />
            ))}
            {failureTime >= span.from && failureTime <= span.to && (
              <div
                style={{ left: percent(positionIn(span, failureTime)) }}
                className="absolute inset-y-0 border-l border-accent"
              />
            )}
          </RangeDrag>
          <TimeAxis span={span} />
        </div>
      </div>
      <Legend lanes={lanes} stepSeconds={timeline.stepSeconds} unlisted={resourceCount - timeline.lanes.length} />
      {selectedPin && (
        <section aria-label="Selected on the timeline" className="border-t p-4">
          <MarkList marks={selectedPin.marks} />
        </section>
      )}
    </Panel>
  );
}
