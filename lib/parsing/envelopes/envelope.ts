import type { Origin } from "@/lib/model/entry";
import { isRecord } from "@/lib/model/json";

export interface Contents {
  text: string;
  stamp?: unknown;
  /** The controller's pod, never the reconciled object. */
  origin?: Origin;
  stream?: string;
  /** The line goes on in the next envelope. */
  partial?: boolean;
}

/** A JSON record in which a runtime or a log store keeps one line. */
export interface Envelope {
  id: string;
  /** Keys that such a record starts with. Only those lines are parsed before they are known to be wanted. */
  firstKeys: string[];
  open(record: Record<string, unknown>): Contents | undefined;
  samples: { wrap(line: string): object; origin?: Origin }[];
}

export function originFromLabels(labels: unknown): Origin | undefined {
  if (!isRecord(labels)) return undefined;
  const origin: Origin = {};
  for (const part of ["namespace", "pod", "container"] as const) {
    const value = labels[part] ?? labels[`${part}_name`] ?? labels[`k8s_${part}_name`];
    if (typeof value === "string" && value) origin[part] = value;
  }
  return origin.pod || origin.container ? origin : undefined;
}
