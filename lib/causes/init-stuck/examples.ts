import type { Example } from "../cause";

export const examples: Example[] = [
  {
    text: "init container wait-for-db has not finished",
    object: { kind: "Pod", namespace: "shop", name: "api-0" },
    culprit: { type: "Workload", namespace: "shop", name: "api" },
    facts: { container: "wait-for-db" },
  },
];
