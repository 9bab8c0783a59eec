const EXACT = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export function formatCount(count: number): string {
  return (count < 10_000 ? EXACT : COMPACT).format(count);
}

/** `1 failure`, `1,204 failures`. */
export function counted(count: number, noun: string): string {
  return `${EXACT.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
