import { isRecord } from "@/lib/model/json";
import { type Envelope, originFromLabels } from "./envelope";

/**
 * The agent moves `severity` out of a JSON line, so it is put back. Whatever else goes to stderr is given the severity
 * ERROR, which therefore means nothing for text, or for a line with a level or verbosity of its own.
 */
function payloadText({ textPayload, jsonPayload, severity }: Record<string, unknown>): unknown {
  if (!isRecord(jsonPayload)) return textPayload;
  const hasLevel = ["level", "severity", "v"].some((key) => key in jsonPayload);
  return JSON.stringify(hasLevel ? jsonPayload : { severity, ...jsonPayload });
}

export const cloudLogging: Envelope = {
  id: "cloud-logging",
  firstKeys: ["insertId", "textPayload", "jsonPayload", "logName"],
  open(record) {
    const text = payloadText(record);
    if (typeof text !== "string") return undefined;
    const labels = isRecord(record.resource) ? record.resource.labels : undefined;
    return { text, stamp: record.timestamp, origin: originFromLabels(labels) };
  },
  samples: [
    {
      wrap: (line) => ({
        insertId: "1",
        textPayload: line,
        resource: { labels: { namespace_name: "ceramics", pod_name: "kiln-0", container_name: "manager" } },
        severity: "ERROR",
        timestamp: "2026-01-01T00:00:00Z",
      }),
      origin: { namespace: "ceramics", pod: "kiln-0", container: "manager" },
    },
  ],
};
