import { isRecord } from "@/lib/model/json";
import { type Envelope, originFromLabels } from "./envelope";

const FRAGMENT_LENGTH = 16_000;

/** Docker's json-file driver, and the records that Fluent Bit and Fluentd make of it. */
export const docker: Envelope = {
  id: "docker",
  firstKeys: ["log", "stream", "kubernetes", "date"],
  open(record) {
    const { log, stream } = record;
    if ("msg" in record || "message" in record) return undefined;
    const text = isRecord(log) ? JSON.stringify(log) : log;
    if (typeof text !== "string") return undefined;
    return {
      text,
      stamp: record.time ?? record["@timestamp"] ?? record.date,
      origin: originFromLabels(record.kubernetes),
      stream: typeof stream === "string" ? stream : undefined,
      // Docker cuts lines at 16 KiB. Shippers drop the final newline of whole lines too.
      partial: text === log && !text.endsWith("\n") && text.length >= FRAGMENT_LENGTH / 3 && !("kubernetes" in record),
    };
  },
  samples: [
    { wrap: (line) => ({ log: `${line}\n`, stream: "stderr", time: "2026-01-01T00:00:00Z" }) },
    {
      wrap: (line) => ({ date: 1767225600, log: line, kubernetes: { pod_name: "kiln-0", namespace_name: "ceramics" } }),
      origin: { namespace: "ceramics", pod: "kiln-0" },
    },
  ],
};
