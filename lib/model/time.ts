/** Milliseconds since the Unix epoch. Only the public JSON uses RFC 3339. */
export type Millis = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toRfc3339(time: Millis): string;
export function toRfc3339(time: Millis | null | undefined): string | null;
export function toRfc3339(time: Millis | null | undefined): string | null {
  return time === null || time === undefined ? null : new Date(time).toISOString();
}

const UNITS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const DURATION_PART = /(\d{1,12}(?:\.\d{1,12})?)(ns|us|µs|ms|s|m|h|d)/gy;

/** Reads a Go duration such as `1h30m` or `39m12.5s`. Days are allowed too. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  let consumed = 0;
  for (const [part, amount, unit = ""] of text.matchAll(DURATION_PART)) {
    total += Number(amount) * (UNITS[unit] ?? 0);
    consumed += part.length;
  }
  return consumed > 0 && consumed === text.length ? total : undefined;
}

/** The two largest units, as in `3m 20s`. */
export function formatDuration(millis: number): string {
  const seconds = Math.max(0, Math.round(millis / SECOND));
  const parts = [
    [Math.floor(seconds / 86_400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ] as const;
  const largest = parts.findIndex(([amount]) => amount > 0);
  if (largest < 0) return "0s";
  return parts
    .slice(largest, largest + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join(" ");
}
