import { positionIn, type Span } from "@/components/time/range";
import type { MarkView, Resource, Timeline } from "@/lib/model/views";

/** Marks closer than this share of the width would hide each other. */
const PIN_WIDTH = 0.028;

/** Marks that are drawn as one, at the first of them. */
export interface Pin {
  position: number;
  marks: [MarkView, ...MarkView[]];
}

export interface Lane {
  title: string;
  resource?: Resource;
  counts: number[];
  pins: Pin[];
}

function pinsOf(marks: MarkView[], span: Span): Pin[] {
  const pins: Pin[] = [];
  for (const mark of marks.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time))) {
    // A note on a long-past incident lies beyond the range, and is drawn at its edge.
    const position = positionIn(span, Date.parse(mark.time));
    const last = pins.at(-1);
    if (last && position - last.position < PIN_WIDTH) last.marks.push(mark);
    else pins.push({ position, marks: [mark] });
  }
  return pins;
}

/** The whole incident, then its controller if anything happened to it, then each resource. */
export function lanesOf({ total, lanes, marks }: Timeline, span: Span): Lane[] {
  const isControllers = ({ type }: MarkView): boolean => ["image", "restart", "leader", "rbac", "gap"].includes(type);
  const controllerPins = pinsOf(marks.filter(isControllers), span);
  const ownMarks = marks.filter((mark) => !isControllers(mark));
  return [
    { title: "All failures", counts: total, pins: pinsOf(ownMarks, span) },
    ...(controllerPins.length > 0 ? [{ title: "Controller", counts: [], pins: controllerPins }] : []),
    ...lanes.map(({ resource, counts, marks }) => ({
      title: resource.name,
      resource,
      counts,
      pins: pinsOf(marks, span),
    })),
  ];
}
