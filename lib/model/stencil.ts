import { isRecord } from "./json";

/** Makes a value again with other texts in its blanks. What has no blank is shared with the original. */
export type Stencil<Value> = (texts: string[]) => Value;

/** Cuts a blank wherever one of the texts stands in a value: in a string, as a number, or in a list or record of those. */
export function stencilOf<Value>(value: Value, texts: string[]): Stencil<Value> {
  return (cut(value, texts) as Stencil<Value> | undefined) ?? (() => value);
}

function cut(value: unknown, texts: string[]): Stencil<unknown> | undefined {
  if (typeof value === "string") return cutString(value, texts);
  if (typeof value === "number") {
    const blank = texts.findIndex((text) => Number(text) === value);
    return blank < 0 ? undefined : (others) => Number(others[blank]);
  }
  if (!isRecord(value) && !Array.isArray(value)) return undefined;
  const members = Object.entries(value).flatMap(([key, member]) => {
    const stencil = cut(member, texts);
    return stencil ? { key, stencil } : [];
  });
  if (members.length === 0) return undefined;
  return (others) => {
    const copy = (Array.isArray(value) ? value.slice() : { ...value }) as Record<string, unknown>;
    for (const { key, stencil } of members) copy[key] = stencil(others);
    return copy;
  };
}

function cutString(value: string, texts: string[]): Stencil<string> | undefined {
  if (!texts.some((text) => value.includes(text))) return undefined;
  const places = texts.flatMap((text, blank) => offsetsOf(text, value).map((at) => ({ at, blank, text })));
  const pieces: { before: string; blank: number }[] = [];
  let end = 0;
  for (const { at, blank, text } of places.sort((a, b) => a.at - b.at || b.text.length - a.text.length)) {
    if (at < end) continue;
    pieces.push({ before: value.slice(end, at), blank });
    end = at + text.length;
  }
  const rest = value.slice(end);
  return (others) => {
    let filled = "";
    for (const { before, blank } of pieces) filled += before + others[blank];
    return filled + rest;
  };
}

function offsetsOf(text: string, value: string): number[] {
  const offsets: number[] = [];
  for (let at = value.indexOf(text); at >= 0; at = value.indexOf(text, at + text.length)) offsets.push(at);
  return offsets;
}
