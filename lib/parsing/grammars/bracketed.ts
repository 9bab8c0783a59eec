import { LEVEL, levelOf } from "../levels";
import { splitTrailingPairs } from "../pairs";
import type { Grammar } from "./grammar";
import { withStandardKeys } from "./standard-keys";

const HEADER = new RegExp(
  String.raw`^\[(${LEVEL}|${LEVEL.toLowerCase()}) {0,4}\](?: ?\[(\d{4}-[^\]]{10,40})\])?[\t ]?`,
);

/** Rancher, hclog and deploy tools. */
export const bracketed: Grammar = {
  id: "bracketed",
  header: HEADER,
  parse(text, header) {
    const { message, fields } = splitTrailingPairs(text.slice(header[0].length).trimStart());
    return withStandardKeys({ message, level: levelOf(header[1]), stamp: header[2] }, fields);
  },
  continuedBy(first, line) {
    const header = HEADER.exec(line);
    const body = header && first.startsWith(`[${header[1]}`) ? line.slice(header[0].length) : "";
    return /^(?:\t| {2})/.test(body) ? body : undefined;
  },
  samples: [
    { text: "2026/01/01 00:00:00 [ERROR] failed to fire", expect: { level: "error", message: "failed to fire" } },
    {
      text: "[FATAL][2026-01-01 00:00:00 +0000]\tIt said:\n[FATAL][2026-01-01 00:00:00 +0000]\t    no fuel",
      expect: { level: "fatal", time: 1767225600000, message: "It said:", continuation: "    no fuel" },
    },
  ],
};
