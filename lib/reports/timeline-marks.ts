import type { MarkView, Timeline } from "@/lib/model/views";
import { counted } from "./phrases";

export const SHOWN_MARKS = 30;

/** Those of every lane, oldest first. */
export function marksOf({ marks, lanes }: Timeline): MarkView[] {
  return [...marks, ...lanes.flatMap((lane) => lane.marks)].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

export function describeEarlierMarks(count: number): string {
  return `This leaves out ${counted(count, "earlier change")}.`;
}
