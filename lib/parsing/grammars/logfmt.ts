import { readPairs } from "../pairs";
import type { Grammar } from "./grammar";
import { withStandardKeys } from "./standard-keys";

export const logfmt: Grammar = {
  id: "logfmt",
  header: /^(?:(?:time|ts|t|timestamp|level|lvl|severity|msg)=|[\w.]{1,30}=\S{1,100} (?:time|ts|t|level|msg|caller)=)/,
  structured: true,
  parse(text) {
    const { fields, loose } = readPairs(text);
    const parsed = withStandardKeys({ message: "" }, fields);
    if (loose) parsed.message = `${parsed.message} ${loose}`.trimStart();
    if (!parsed.message && !parsed.error) parsed.message = text;
    return parsed;
  },
  samples: [
    {
      text: 'time="2026-01-01T00:00:00Z" level=warning msg="Firing failed" error="no fuel\\nat all" cone=6',
      expect: { level: "warning", time: 1767225600000, message: "Firing failed", error: "no fuel\nat all" },
    },
    { text: "level=INFO msg=cooled err=<nil>", expect: { level: "info", message: "cooled", error: undefined } },
  ],
};
