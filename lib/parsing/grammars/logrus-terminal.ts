import { levelOf } from "../levels";
import { splitTrailingPairs } from "../pairs";
import type { Grammar } from "./grammar";
import { withStandardKeys } from "./standard-keys";

export const logrusTerminal: Grammar = {
  id: "logrus-terminal",
  header: /^(TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI) ?\[(\d[^\]]{3,40})\] ?/,
  parse(text, header) {
    const { message, fields } = splitTrailingPairs(text.slice(header[0].length));
    return withStandardKeys({ message, level: levelOf(header[1]), stamp: header[2] }, fields);
  },
  samples: [
    {
      text: 'ERRO[0012] Firing failed                 error="no fuel"',
      expect: { level: "error", time: null, message: "Firing failed", error: "no fuel" },
    },
  ],
};
