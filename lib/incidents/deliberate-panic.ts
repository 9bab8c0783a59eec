import type { Finding } from "@/lib/model/finding";

const GIVES_UP = /^panic: (?:unable to|failed to|cannot|can't|could ?n[o']t|error)\b[^:]*$/i;

/** The program gave up on purpose and names no reason, which it has usually logged just before. */
export function isDeliberatePanic({ cause, facts, summary }: Pick<Finding, "cause" | "facts" | "summary">): boolean {
  return cause === "panic" && facts.variant === "panic" && GIVES_UP.test(summary);
}
