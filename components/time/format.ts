import { DAY, HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const formats = new Map<string, Intl.DateTimeFormat>();

/** How far a zone's clocks are ahead of UTC. Only this is taken from Intl, whose wording differs between engines. */
export function zoneOffset(time: Millis, zone: string): number {
  if (zone === "UTC") return 0;
  const format = formats.get(zone) ?? new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(zone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** `2026-03-09T14:05:09.120`, as the zone's clocks read. */
export function wallClock(time: Millis, zone: string): string {
  return new Date(time + zoneOffset(time, zone)).toISOString().slice(0, -1);
}

export function parseWallClock(text: string, zone: string): Millis {
  const asUtc = Date.parse(`${text}Z`);
  return Number.isNaN(asUtc) ? asUtc : asUtc - zoneOffset(asUtc - zoneOffset(asUtc, zone), zone);
}

export type TimeStyle = "day" | "minute" | "second" | "millisecond" | "day-minute" | "day-second" | "full";

export function formatTime(time: Millis, zone: string, style: TimeStyle): string {
  const wall = wallClock(time, zone);
  const day = `${MONTHS[Number(wall.slice(5, 7)) - 1]} ${Number(wall.slice(8, 10))}`;
  const minute = wall.slice(11, 16);
  const second = wall.slice(11, 19);
  return {
    day,
    minute,
    second,
    millisecond: wall.slice(11),
    "day-minute": `${day}, ${minute}`,
    "day-second": `${day}, ${second}`,
    full: `${wall.slice(0, 10)} ${second} ${zone}`,
  }[style];
}

/** `Mar 9, 14:05 – 15:30`, with seconds when the span is short. */
export function formatSpan(from: Millis, to: Millis, zone: string): string {
  const unit = to - from < 30 * MINUTE ? "second" : "minute";
  const sameDay = wallClock(from, zone).slice(0, 10) === wallClock(to, zone).slice(0, 10);
  return `${formatTime(from, zone, `day-${unit}`)} – ${formatTime(to, zone, sameDay ? unit : `day-${unit}`)}`;
}

const UNITS = [
  [365 * DAY, "y"],
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "m"],
  [SECOND, "s"],
] as const;

/** `3m ago`, `in 40s`. */
export function formatRelative(time: Millis, now: Millis): string {
  const distance = Math.abs(now - time);
  const [size, unit] = UNITS.find(([size]) => distance >= size) ?? [];
  if (!size || distance < 10 * SECOND) return "just now";
  const amount = `${Math.floor(distance / size)}${unit}`;
  return time < now ? `${amount} ago` : `in ${amount}`;
}
