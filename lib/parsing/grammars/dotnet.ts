import { levelOf } from "../levels";
import type { Grammar } from "./grammar";

export const dotnet: Grammar = {
  id: "dotnet",
  header: /^(trce|dbug|info|warn|fail|crit): ([\w.`+<>]{1,200})\[\d{1,10}\]\s?/,
  parse: (text, header) => ({ message: text.slice(header[0].length), level: levelOf(header[1]), caller: header[2] }),
  samples: [
    {
      text: "fail: Kilns.Controller[0]\n      Firing failed\n      System.IO.IOException: no fuel",
      expect: { level: "error", message: "Firing failed", continuation: "      System.IO.IOException: no fuel" },
    },
  ],
};
