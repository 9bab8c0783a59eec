import { RequestError } from "@/lib/model/errors";

export interface PageRequest {
  limit: number;
  cursor?: string;
}

/** A cursor is the sort key of a page's last item, so that rows which come or go never shift the next page. */
export function encodeCursor(key: readonly (string | number)[]): string {
  return Buffer.from(JSON.stringify(key)).toString("base64url");
}

/** `like` gives the key's shape. */
export function decodeCursor<Key extends (string | number)[]>(cursor: string, like: Key): Key {
  try {
    const key: unknown = JSON.parse(Buffer.from(cursor, "base64url").toString());
    const fits = (part: string | number, index: number): boolean =>
      Array.isArray(key) &&
      key.length === like.length &&
      (typeof part === "number" ? Number.isSafeInteger(key[index]) : typeof key[index] === "string");
    if (like.every(fits)) return key as Key;
  } catch {
    // Reported below, with every other malformed cursor.
  }
  throw new RequestError("bad-request", "cursor: pass the nextCursor of the previous page, unchanged.");
}

/** Lower comes first: by two numbers, then by a unique name. */
export type Rank = [major: number, minor: number, name: string];

function compareRanks(a: Rank, b: Rank): number {
  return a[0] - b[0] || a[1] - b[1] || (a[2] < b[2] ? -1 : Number(a[2] > b[2]));
}

export function pageOf<T>(
  items: readonly T[],
  rankOf: (item: T) => Rank,
  { limit, cursor }: PageRequest,
): { items: T[]; nextCursor: string | null } {
  const after = cursor === undefined ? undefined : decodeCursor<Rank>(cursor, [0, 0, ""]);
  const ranked: { item: T; rank: Rank }[] = [];
  // Only the page and one more are kept in order, since most items come after those.
  const trim = (): unknown => ranked.sort((a, b) => compareRanks(a.rank, b.rank)).splice(limit + 1);
  let beyond: Rank | undefined;
  for (const item of items) {
    const rank = rankOf(item);
    if ((after && compareRanks(rank, after) <= 0) || (beyond && compareRanks(rank, beyond) > 0)) continue;
    if (ranked.push({ item, rank }) <= 2 * (limit + 1)) continue;
    trim();
    beyond = ranked[limit]?.rank;
  }
  trim();
  const last = ranked.length > limit ? ranked[limit - 1] : undefined;
  return { items: ranked.slice(0, limit).map(({ item }) => item), nextCursor: last ? encodeCursor(last.rank) : null };
}
