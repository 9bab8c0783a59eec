import { LEVEL } from "../levels";
import type { Prefix } from "./prefix";

const UNMISTAKABLE = [
  String.raw`[IWEF]\d{4} \d\d:\d\d:\d\d\.\d`,
  String.raw`\{"(?:level|severity|ts|time|timestamp|log\.level|@timestamp)":`,
  String.raw`(?:time|ts)="?\d{4}-\d\d-\d\d`,
  "level=[a-zA-Z]{4,7} (?:ts|time|msg|caller)=",
  String.raw`(?:\d{4}-\d\d-\d\d[T ][\d:.,+Z-]{8,30}|1\.\d{1,18}e\+09)\s{1,12}(?:${LEVEL}|${LEVEL.toLowerCase()}|[EWID] \|)\s`,
].join("|");

/** A log header that no prose resembles. */
export const UNMISTAKABLE_HEADER = new RegExp(`^(?:${UNMISTAKABLE})`);

/** Anything at all before such a header: a container's name, a file's name from grep, a frame from k9s. */
export const otherTool: Prefix = {
  id: "other-tool",
  pattern: new RegExp(String.raw`^(?:[^"\n]{0,200}?(?:[\s:\]|│>\x60*']|[AP]M))(?=${UNMISTAKABLE})`),
  samples: [{ text: "manager.log:41:" }, { text: "1/25/2026 12:17:17 PM" }, { text: " planner " }],
};
