import { LEVEL, levelOf } from "../levels";
import type { Grammar } from "./grammar";

export const pythonLogging: Grammar = {
  id: "python-logging",
  header: new RegExp(String.raw`^(?:(${LEVEL}):([\w.]{1,100}):|- (?:([\w.]{1,100}) - )?(${LEVEL}) - )`),
  parse: (text, header) => ({
    message: text.slice(header[0].length),
    level: levelOf(header[1] ?? header[4]),
    fields: { logger: header[2] ?? header[3] },
  }),
  samples: [
    { text: "ERROR:kiln.fire:no fuel", expect: { level: "error", message: "no fuel" } },
    { text: "2026-01-01 00:00:00,000 - kiln - WARNING - no fuel", expect: { level: "warning", message: "no fuel" } },
  ],
};
