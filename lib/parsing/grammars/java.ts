import { LEVEL, levelOf } from "../levels";
import type { Grammar } from "./grammar";

const THREAD = String.raw`\[[^\]]{1,100}\]`;
const LAYOUTS = [
  String.raw`(${LEVEL}) {1,2}(?:${THREAD} )?([A-Z]\w{0,80}:\d{1,5}) - `,
  String.raw`(${LEVEL}) {1,2}\[([\w.$]{1,200})\] \([^)]{1,100}\) `,
  String.raw`(${LEVEL}) {1,2}(?:\d{1,7} --- )?(?:${THREAD} ){1,2}([\w$]{1,60}\.[\w.$]{1,200}) {0,40}[:-] `,
  String.raw`(?!\[(?:\d|pod/))${THREAD} (${LEVEL}) {1,2}([\w$]{1,60}\.[\w.$]{1,200}|[A-Z]\w{1,80}) {1,40}- `,
];

/** The default layouts of Strimzi's Log4j, Quarkus, Spring Boot and Logback. */
export const java: Grammar = {
  id: "java",
  header: new RegExp(`^(?:${LAYOUTS.join("|")})`),
  shadows: ["levelled"],
  parse(text, header) {
    const [level, caller] = header.slice(1).filter(Boolean);
    return { message: text.slice(header[0].length), level: levelOf(level), caller };
  },
  samples: [
    {
      text: "2026-01-01 00:00:00 WARN  KilnOperator:41 - Reconciliation #7(timer) Kiln(ceramics/raku): no fuel",
      expect: {
        level: "warning",
        caller: "KilnOperator:41",
        object: { kind: "Kiln", namespace: "ceramics", name: "raku" },
      },
    },
    {
      text: "2026-01-01 00:00:00,000 ERROR [io.exa.Kiln] (pool-1) Firing failed\njava.io.IOException: no fuel\n\tat io.example.Kiln.fire(Kiln.java:9)",
      expect: {
        message: "Firing failed",
        continuation: "java.io.IOException: no fuel\n\tat io.example.Kiln.fire(Kiln.java:9)",
      },
    },
    { text: "ERROR 1 --- [   main] i.e.Kiln   : no fuel", expect: { level: "error", message: "no fuel" } },
    { text: "10:00:00.000 [main] ERROR io.example.Kiln - no fuel", expect: { level: "error", message: "no fuel" } },
  ],
};
