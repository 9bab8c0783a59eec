import { DAY, MINUTE } from "@/lib/model/time";
import { KLOG_STAMP } from "@/lib/parsing/line-time";
import { type RawStamp, readStamp, resolveTime } from "@/lib/parsing/timestamps";
import type { Column } from "./columns";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d{1,9})?))?\s?(?<half>[AP]M)?\s?(?<zone>Z|UTC|GMT|[+-]\d\d:?\d\d)?`;
/** As Kibana, the Azure portal and spreadsheets write a time. */
const WRITTEN = [
  String.raw`(?<month>[a-z]{3})[a-z]{0,6} (?<day>\d\d?),? (?<year>\d{4})`,
  String.raw`(?<day>\d\d?)[ -](?<month>[a-z]{3})[a-z]{0,6}[ -](?<year>\d{4})`,
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})`,
  String.raw`(?<first>\d\d?)[/-](?<other>\d\d?)[/-](?<year>\d{4})`,
].map((date) => new RegExp(`^${date}[ ,@T]{1,3}${CLOCK}$`, "i"));
const ZONE_STEP = 15 * MINUTE;

const twoDigits = (value: number | string): string => String(value).padStart(2, "0");

/** A column's time in a form that the parser reads. Undefined also where the day cannot be told from the month. */
export function stampOf({ name, value }: Column): RawStamp | undefined {
  if (typeof value === "number") return readStamp(value) && value;
  const text = String(value).trim();
  const parts = WRITTEN.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return readStamp(text) && text;
  let { month = "", day = "" } = parts;
  const { year, first, other, hour, minute, second = "00", half, zone = /utc/i.test(name) ? "Z" : "" } = parts;
  if (first && other) {
    // The twelve-hour clock goes with the American order.
    const isMonthFirst = Number(first) <= 12 && (Number(other) > 12 || half !== undefined || first === other);
    if (!isMonthFirst && Number(first) <= 12) return undefined;
    [month, day] = isMonthFirst ? [first, other] : [other, first];
  }
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : Number(hour);
  const months = MONTHS.indexOf(month.toLowerCase()) + 1 || month;
  const stamp = `${year}-${twoDigits(months)}-${twoDigits(day)}T${twoDigits(hours)}:${minute}:${second}${zone}`;
  return readStamp(stamp) && stamp;
}

/** A store's time is often when it got the line. So klog keeps its own clock, and takes only a year and a zone. */
export function alignedWith(line: string, stamp: RawStamp): RawStamp {
  const [own, stored] = [KLOG_STAMP.exec(line)?.[1], readStamp(stamp)];
  if (!own || stored?.offset === undefined) return stamp;
  const received = stored.wall - stored.offset;
  const wall = resolveTime([own], { neighbour: () => ({ wall: received, hasYear: true }) });
  if (wall === null || Math.abs(wall - received) > DAY) return stamp;
  return wall - Math.round((wall - received) / ZONE_STEP) * ZONE_STEP;
}
