import { levelOf } from "../levels";
import { readPairs } from "../pairs";
import { readQuoted } from "../quoted";
import type { Grammar, Parsed } from "./grammar";
import { withStandardKeys } from "./standard-keys";

const KLOGR = /^(?:(\S{1,200}?):? {1,2})? ?(?="(?:msg|level|caller|error)"=)/;
const PAIR_OR_END = /\s*$|\s+"?[\w./ -]{1,100}"?=/y;

export function parseKlogBody(body: string, parsed: Parsed): Parsed {
  const klogr = KLOGR.exec(body);
  if (klogr) return withStandardKeys({ ...parsed, logger: klogr[1] }, readPairs(body, klogr[0].length).fields);
  if (body[0] === '"') {
    const { value, end } = readQuoted(body, 0);
    PAIR_OR_END.lastIndex = end;
    if (PAIR_OR_END.test(body)) {
      // klog 2.80 to 2.100 put the logger's name before the message.
      const named = /^([a-z][\w.-]{0,60}(?:\/[\w.-]{1,60}){1,6}): /.exec(value);
      const isLogger = named && /^(?:cert-manager|controller|manager|setup)/.test(value);
      parsed.message = isLogger ? value.slice(named[0].length) : value;
      if (isLogger) parsed.logger = named[1];
      return withStandardKeys(parsed, readPairs(body, end).fields);
    }
  }
  parsed.message = body;
  return parsed;
}

export const klog: Grammar = {
  id: "klog",
  // People often cut the line's start when they copy it.
  header:
    /^(?:([IWEF])?(\d{4} \d\d:\d\d:\d\d\.\d{1,9})\s{1,12}(?:\d{1,10}\s{1,4})?([^\s\]]{1,200})|(?:\d{1,10} )?([\w-]{1,80}\.go:\d{1,6}))\]\s?/,
  structured: true,
  parse(text, header) {
    const caller = header[3] ?? header[4];
    return parseKlogBody(text.slice(header[0].length), {
      message: "",
      level: levelOf(header[1]),
      stamp: header[2],
      caller,
    });
  },
  samples: [
    {
      text: "E0101 00:00:01.500000       1 fire.go:9] the kiln is cold: try=3",
      expect: { level: "error", time: 1767225601500, caller: "fire.go:9", message: "the kiln is cold: try=3" },
    },
    {
      text: 'I0101 00:00:00.000000 1 fire.go:9] "Firing failed" err="no \\"fuel\\"" cone=6',
      expect: { level: "info", message: "Firing failed", error: 'no "fuel"', fields: { cone: "6" } },
    },
    {
      text: 'E0101 00:00:00.000000 1 fire.go:9] "Firing failed" err="kilns "raku" not found" cone=6',
      expect: { error: 'kilns "raku" not found', fields: { cone: "6" } },
    },
    {
      text: 'E0101 00:00:00.000000 1 :0] manager/kiln "msg"="Firing failed" "error"=null "request"={"Namespace":"a","Name":"b"}',
      expect: { message: "Firing failed", error: undefined, object: { namespace: "a", name: "b" } },
    },
    {
      text: 'E0101 00:00:00.000000 1 fire.go:9] "Firing failed" err=<\n\tno fuel:\n\t{"left":0}\n > cone=6',
      expect: { error: 'no fuel:\n{"left":0}', fields: { cone: "6" }, continuation: undefined },
    },
    { text: "7 fire.go:9] the kiln is cold", expect: { level: null, time: null, message: "the kiln is cold" } },
  ],
};
