import type { Prefix } from "./prefix";

const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const STAMP = [
  String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]${CLOCK}(?:Z| ?[+-]\d\d:?\d\d(?: [A-Z]{3,4}(?<!INFO|WARN|ERR))?| UTC| GMT)?`,
  String.raw`[A-Z][a-z]{2} {1,2}\d\d? ${CLOCK}`,
  String.raw`1\.\d{1,18}e\+09|1\d{9}(?:\.\d{1,9}|\d{3}|\d{9})?`,
  CLOCK,
].join("|");

/** Whether the logger wrote it, or `kubectl logs --timestamps`, Grafana or a CI system. */
export const timestamp: Prefix = {
  id: "timestamp",
  pattern: new RegExp(String.raw`^\[?(?<stamp>${STAMP})(?:\]:?[ \t]?|:?[ \t]|$)`),
  samples: [
    { text: "2026-01-01T00:00:00.000000001Z ", time: "2026-01-01T00:00:00Z" },
    { text: "2026-01-01 00:00:00\t" },
    { text: "[04:37:52] " },
  ],
};
