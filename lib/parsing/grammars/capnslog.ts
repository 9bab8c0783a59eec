import { levelOf } from "../levels";
import type { Grammar } from "./grammar";

export const capnslog: Grammar = {
  id: "capnslog",
  header: /^([CEWNIDT]) \| (?:([\w./-]{1,80}): )?/,
  parse: (text, header) => ({ level: levelOf(header[1]), logger: header[2], message: text.slice(header[0].length) }),
  samples: [
    {
      text: "2026-01-01 00:00:00.000000 E | kiln-controller: failed to fire",
      expect: { time: 1767225600000, level: "error", controller: "kiln-controller", message: "failed to fire" },
    },
  ],
};
