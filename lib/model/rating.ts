export const STATUSES = ["failing", "waiting", "quiet", "recovered"] as const;
export type Status = (typeof STATUSES)[number];

/** Worst first. */
export const SEVERITIES = ["critical", "warning", "noise"] as const;
export type Severity = (typeof SEVERITIES)[number];
