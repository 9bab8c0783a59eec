/** Microseconds since the Unix epoch, the finest unit that a double holds exactly. */
export type Micros = number;

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d) /;
const ZERO = "0".charCodeAt(0);

/** The second of the last stamp in UTC with nine decimals, which a busy log's next line nearly always shares. */
let recent = { prefix: "", time: 0 };

/** The time that `timestamps=true` puts before a line, or undefined for a line with none. */
export function timeOf(raw: string): Micros | undefined {
  if (raw[29] === "Z" && raw[30] === " " && raw.slice(0, 20) === recent.prefix) {
    let micros = 0;
    for (let index = 20; index < 26; index++) micros = micros * 10 + raw.charCodeAt(index) - ZERO;
    return recent.time + micros;
  }
  const [, second, fraction = "", zone] = STAMP.exec(raw) ?? [];
  const time = Date.parse(`${second}${zone}`) * 1000;
  if (Number.isNaN(time)) return undefined;
  if (zone === "Z" && fraction.length === 9) recent = { prefix: raw.slice(0, 20), time };
  return time + Number(fraction.padEnd(6, "0").slice(0, 6));
}

export function textOf(raw: string): string {
  return raw.slice(raw.indexOf(" ", 20) + 1);
}

export function toMillis(time: Micros): number {
  return Math.floor(time / 1000);
}
