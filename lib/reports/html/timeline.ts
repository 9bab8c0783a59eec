import { formatDuration, SECOND } from "@/lib/model/time";
import type { MarkView, Timeline } from "@/lib/model/views";
import { type Markup, markup } from "../markup";
import { counted, describeMark, describeResource, formatTime } from "../phrases";
import { describeEarlierMarks, marksOf, SHOWN_MARKS } from "../timeline-marks";

const LABEL_HEIGHT = 22;
const TRACK_HEIGHT = 30;
const LANE_HEIGHT = LABEL_HEIGHT + TRACK_HEIGHT + 6;
const AXIS_HEIGHT = 14;

interface Lane {
  name: string;
  counts: number[];
  marks: MarkView[];
}

/** Horizontal positions are percentages, so the chart fits any width while its text keeps its size. */
export function timelineFigure(timeline: Timeline, id: string): Markup {
  const lanes: Lane[] = [
    { name: "All failures", counts: timeline.total, marks: timeline.marks },
    ...timeline.lanes.map(({ resource, ...lane }) => ({ name: describeResource(resource), ...lane })),
  ];
  const allMarks = marksOf(timeline);
  const marks = allMarks.slice(-SHOWN_MARKS);
  const height = lanes.length * LANE_HEIGHT + AXIS_HEIGHT;
  const step = formatDuration(timeline.stepSeconds * SECOND);
  const gaps = timeline.marks.filter(({ type }) => type === "gap");
  return markup`
    <svg width="100%" height="${height}" role="img" aria-label="Failures over time, in ${counted(lanes.length, "lane")}">
      <defs><pattern id="hatch-${id}" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <line class="hatch" y2="6" stroke-width="2"/>
      </pattern></defs>
      ${lanes.map(
        (lane, index) => markup`<svg y="${index * LANE_HEIGHT}">
          <text class="lane-name" y="13">${lane.name}</text>
          <rect class="track" y="${LABEL_HEIGHT}" width="100%" height="${TRACK_HEIGHT}" rx="3"/>
          ${gaps.map((gap) => hatching(gap, timeline, id))}
          ${bars(lane.counts, timeline)}
          ${lane.marks.filter((mark) => marks.includes(mark)).map((mark) => pin(mark, marks.indexOf(mark) + 1, timeline))}
        </svg>`,
      )}
      <text y="${height - 3}">${formatTime(timeline.from)}</text>
      <text x="100%" y="${height - 3}" text-anchor="end">${formatTime(timeline.to)}</text>
    </svg>
    <p class="muted">Each bar is ${step}, scaled to its lane.${gaps.length > 0 && " Logs could not be read where it is hatched."}</p>
    ${allMarks.length > marks.length && markup`<p class="muted">${describeEarlierMarks(allMarks.length - marks.length)}</p>`}
    ${marks.length > 0 && markup`<ol>${marks.map((mark, index) => markItem(mark, index + 1))}</ol>`}`;
}

export function markItem(mark: MarkView, number?: number): Markup {
  const changes = mark.changes?.map(
    ({ path, before, after }) => `${path}: ${before ?? "(unset)"} → ${after ?? "(unset)"}`,
  );
  return markup`<li>
    ${number !== undefined && markup`<span class="badge">${number}</span>`}
    <span class="muted">${formatTime(mark.time)}</span> ${describeMark(mark)}
    ${changes && changes.length > 0 && markup`<pre>${changes.join("\n")}</pre>`}
  </li>`;
}

function percentAt(time: string, { from, to }: Timeline): number {
  const fraction = (Date.parse(time) - Date.parse(from)) / (Date.parse(to) - Date.parse(from) || 1);
  return Math.min(100, Math.max(0, fraction * 100));
}

function percent(value: number): string {
  return `${value.toFixed(2)}%`;
}

function bars(counts: number[], { from, stepSeconds }: Timeline): Markup[] {
  const peak = Math.max(...counts);
  const width = 100 / counts.length;
  return counts.flatMap((count, step) => {
    if (count <= 0) return [];
    const height = Math.max(3, Math.round((count / peak) * (TRACK_HEIGHT - 4)));
    const start = formatTime(new Date(Date.parse(from) + step * stepSeconds * SECOND).toISOString());
    return markup`<rect class="bar" x="${percent(step * width)}" y="${LABEL_HEIGHT + TRACK_HEIGHT - height}" width="${percent(width * 0.85)}" height="${height}"><title>${counted(count, "failure")} from ${start}</title></rect>`;
  });
}

function hatching({ time, until }: MarkView, timeline: Timeline, id: string): Markup {
  const start = percentAt(time, timeline);
  const width = Math.max(0.3, percentAt(until ?? timeline.to, timeline) - start);
  return markup`<rect fill="url(#hatch-${id})" x="${percent(start)}" y="${LABEL_HEIGHT}" width="${percent(width)}" height="${TRACK_HEIGHT}"/>`;
}

function pin(mark: MarkView, number: number, timeline: Timeline): Markup {
  const x = Math.min(98, Math.max(2, percentAt(mark.time, timeline)));
  return markup`<svg x="${percent(x)}" y="${LABEL_HEIGHT}"><title>${mark.title}</title>
    <line class="pin-line" y2="${TRACK_HEIGHT}"/><circle class="pin" cy="3" r="8"/>
    <text class="pin-number" y="6.5" text-anchor="middle">${number}</text>
  </svg>`;
}
