import { LEVEL, levelOf } from "../levels";
import type { Grammar } from "./grammar";

const MODULE = String.raw`\w{1,60}(?:::\w{1,60}){1,10}`;
const TARGET = new RegExp(`(?:^|: )(${MODULE}): `);

/** tracing's `LEVEL span{fields}: target: message`, and env_logger's `[time LEVEL target] message`. */
export const rust: Grammar = {
  id: "rust",
  header: new RegExp(
    String.raw`^(?:(${LEVEL}) {1,2}(?=[\w :]{1,80}\{[\w.]{1,40}=|(?:[\w ]{1,60}: ?){0,4}${MODULE}: )|\[(\d{4}-\S{10,35}) (${LEVEL}) {1,2}([\w:]{1,200})\] )`,
  ),
  shadows: ["levelled"],
  parse(text, header) {
    const body = text.slice(header[0].length);
    if (header[2]) return { message: body, stamp: header[2], level: levelOf(header[3]), caller: header[4] };
    const target = TARGET.exec(body.slice(0, 2000));
    const spans = body.slice(0, target?.index ?? 0);
    // A span's `object.reason=error policy requested retry` must not read as the entry's own error.
    const start = target ? target.index + target[0].length : body.indexOf("}: ") + 1;
    const message = body.slice(start).replace(/^: /, "");
    const span = spans || body.slice(0, start);
    return { message, level: levelOf(header[1]), caller: target?.[1], fields: span ? { span } : {} };
  },
  samples: [
    {
      text: "2026-01-01T00:00:00.000000Z  WARN reconciling object{object.ref=Kiln.v1.example.io/raku.ceramics}: kilnd::run: no fuel",
      expect: {
        level: "warning",
        message: "no fuel",
        object: { group: "example.io", kind: "Kiln", namespace: "ceramics", name: "raku" },
      },
    },
    { text: "[2026-01-01T00:00:00Z ERROR kilnd::run] no fuel", expect: { time: 1767225600000, message: "no fuel" } },
  ],
};
