import { LEVEL, levelOf } from "../levels";
import type { Grammar } from "./grammar";

/** kopf, and the Java Operator SDK's suggested layout, which has the same shape. */
export const kopf: Grammar = {
  id: "kopf",
  header: new RegExp(
    String.raw`^(\w{1,60}\.[\w.]{1,100}|[A-Z]\w{1,60}|root|__\w{1,30}) {1,30}\[(${LEVEL}) {0,5}\] ?(?:\[(?:([a-z0-9-]{1,63})/)?([a-z0-9][a-z0-9.-]{0,252})\] )?`,
  ),
  parse(text, [header, logger, level, namespace, name]) {
    const object = name ? { ...(namespace && { namespace }), name } : undefined;
    return { message: text.slice(header.length), level: levelOf(level), fields: { logger }, object };
  },
  samples: [
    {
      text: "[2026-01-01 00:00:00,250] kopf.objects         [ERROR   ] [ceramics/raku] Handler 'fire' failed",
      expect: {
        time: 1767225600250,
        message: "Handler 'fire' failed",
        object: { namespace: "ceramics", name: "raku" },
      },
    },
  ],
};
