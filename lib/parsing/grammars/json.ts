import { readJsonFields } from "../pairs";
import type { Grammar } from "./grammar";
import { withStandardKeys } from "./standard-keys";

export const json: Grammar = {
  id: "json",
  header: /^\{(?:\s{0,40}"|$)/,
  structured: true,
  parse(text) {
    const fields = readJsonFields(text);
    const parsed = withStandardKeys({ message: "" }, fields);
    if (fields.kind === "Status") {
      // An API server's answer: its code and reason matter as much as its message.
      return { ...parsed, error: JSON.stringify(fields), level: fields.status === "Failure" ? "error" : parsed.level };
    }
    // klog's JSON has no level: information has a verbosity, and errors have none.
    if (!parsed.level && parsed.caller && "ts" in fields) parsed.level = "v" in fields ? "info" : "error";
    if (!parsed.message && !parsed.error) parsed.message = text;
    return parsed;
  },
  samples: [
    {
      text: '{"level":"error","error":"firing failed","err":"no fuel"}',
      expect: { error: "firing failed: no fuel" },
    },
    {
      text: '{"level":"error","ts":1767225600.25,"logger":"kiln","msg":"firing failed","error":"no \\"fuel\\"","try":3}',
      expect: { level: "error", time: 1767225600250, message: "firing failed", error: 'no "fuel"', fields: { try: 3 } },
    },
    {
      text: '{"ts":1767225600250.5,"caller":"kiln/fire.go:12","msg":"cooling","v":0,"err":null}',
      expect: { level: "info", time: 1767225600250, caller: "kiln/fire.go:12", error: undefined },
    },
    {
      text: '{"severity":"error","timestamp":"2026-01-01T01:00:00+01:00","message":"cut short","error":"the kiln is',
      expect: { level: "error", time: 1767225600000, message: "cut short", error: "the kiln is" },
    },
    {
      text: '{"component":"virt-controller","level":"info","msg":"reenqueuing","reason":"no such disk"}',
      expect: { error: "no such disk", controller: "virt-controller" },
    },
    {
      text: '{"level":"WARN","fields":{"message":"apply failed","error":"refused"},"target":"kilnd::run"}',
      expect: { level: "warning", message: "apply failed", error: "refused" },
    },
  ],
};
