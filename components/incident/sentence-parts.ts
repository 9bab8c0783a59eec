/** The API's sentences have two marks: backticks around code, and times in RFC 3339. */
const MARKS = /`[^`\n]+`|“[^”]*”|(?<=\s)(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)(?=\)?[.,;]?(?:\s|$))/g;

/** Text and times in turn. A time in a command, a name or a quotation is not Retrace's own, and stays text. */
export function splitAtTimes(text: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 1: time, index } of text.matchAll(MARKS)) {
    if (!time || Number.isNaN(Date.parse(time))) continue;
    parts.push(text.slice(from, index), time);
    from = index + time.length;
  }
  return [...parts, text.slice(from)];
}
