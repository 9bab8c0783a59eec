export const STATUSES = ["failing", "waiting", "quiet", "recovered"] as const;
export type Status = (typeof STATUSES)[number];

/** Worst first. */
export const SEVERITIES = ["critical", "warning", "noise"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Whether a filter of severities does no more than fold noise away, as the overview's does by default. */
export function leavesOutOnlyNoise(severities: readonly string[] = []): boolean {
  return SEVERITIES.every((severity) => severities.includes(severity) === (severity !== "noise"));
}

/** It has neither recovered nor fallen quiet. */
export function isOpenStatus(status: Status | undefined): boolean {
  return status === "failing" || status === "waiting";
}
