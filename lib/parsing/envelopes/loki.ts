import { type Envelope, originFromLabels } from "./envelope";

/** `logcli query -o jsonl`, and Grafana's download of logs as JSON. */
export const loki: Envelope = {
  id: "loki",
  firstKeys: ["labels", "line"],
  open: ({ line, timestamp, labels, fields }) =>
    typeof line === "string" && timestamp !== undefined
      ? { text: line, stamp: timestamp, origin: originFromLabels(labels ?? fields) }
      : undefined,
  samples: [
    {
      wrap: (line) => ({ labels: { pod: "kiln-0" }, line, timestamp: "2026-01-01T00:00:00Z" }),
      origin: { pod: "kiln-0" },
    },
    {
      wrap: (line) => ({ line, timestamp: "1767225600000000000", fields: { pod: "kiln-0" } }),
      origin: { pod: "kiln-0" },
    },
  ],
};
