import { LEVEL, levelOf } from "../levels";
import { splitTrailingPairs } from "../pairs";
import type { Grammar } from "./grammar";
import { withStandardKeys } from "./standard-keys";

/** Any other line that starts with its level: zerolog, slog's default handler, and home-made loggers. */
export const levelled: Grammar = {
  id: "levelled",
  // "ERROR CODE:" is a line of an Azure error's body.
  header: new RegExp(`^(${LEVEL}|TRC|DBG|INF|WRN|ERR|FTL)(?! CODE:)(?::| -| \\|)?\\s{1,12}`),
  parse(text, header) {
    const { message, fields } = splitTrailingPairs(text.slice(header[0].length));
    return withStandardKeys({ message, level: levelOf(header[1]) }, fields);
  },
  samples: [
    {
      text: '2026-01-01T00:00:00Z ERR Firing failed error="no fuel" cone=6',
      expect: { level: "error", message: "Firing failed", error: "no fuel", fields: { cone: "6" } },
    },
    {
      text: "ERROR exceeded quota: q, requested: pods=1, used: pods=0",
      expect: { message: "exceeded quota: q, requested: pods=1, used: pods=0" },
    },
  ],
};
