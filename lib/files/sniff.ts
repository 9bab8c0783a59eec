import { readLine } from "@/lib/parsing/line";

export type Encoding = "utf8" | "utf16le" | "utf16be";
export type Content =
  { type: "gzip" | "zip" | "tar" } | { type: "text"; encoding: Encoding } | { type: "binary"; what: string };

const UNSUPPORTED: [magic: string, what: string][] = [
  ["28b52ffd", "a zstd archive"],
  ["fd377a585a00", "an xz archive"],
  ["425a6839", "a bzip2 archive"],
  ["377abcaf271c", "a 7-Zip archive"],
  ["526172211a07", "a RAR archive"],
  ["255044462d", "a PDF, which is a binary file"],
];
const MAX_CONTROL_SHARE = 0.02;

function encodingOf(head: Buffer): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf16be";
  // With no byte order mark, UTF-16 shows as ASCII with a zero in every other byte.
  const zeros = [0, 0];
  for (const [at, byte] of head.entries()) if (byte === 0) zeros[at % 2] = (zeros[at % 2] ?? 0) + 1;
  const [even = 0, odd = 0] = zeros;
  if (odd > head.length * 0.4 && even < head.length * 0.02) return "utf16le";
  return even > head.length * 0.4 && odd < head.length * 0.02 ? "utf16be" : "utf8";
}

/** A log with a run of garbage in it is still a log. */
function isBinary(head: Buffer): boolean {
  const controls = head.filter((byte) => byte < 0x07 || (byte > 0x0d && byte < 0x20 && byte !== 0x1b)).length;
  if (controls <= Math.max(1, head.length * MAX_CONTROL_SHARE)) return false;
  const lines = head.toString("latin1").split("\n");
  return !lines.some((line) => /^[\t\r -~]{30,}$/.test(line) && readLine(line, undefined, new Set()).grammar);
}

/** What a file is, by its first bytes and never by its name. */
export function sniff(head: Buffer): Content {
  const magic = head.toString("hex", 0, 8);
  if (magic.startsWith("1f8b")) return { type: "gzip" };
  if (magic.startsWith("504b0304") || magic.startsWith("504b0506")) return { type: "zip" };
  if (/^ustar(?:\0| {2}\0)/.test(head.toString("latin1", 257, 265))) return { type: "tar" };
  const what = UNSUPPORTED.find(([start]) => magic.startsWith(start))?.[1];
  if (what) return { type: "binary", what };
  const encoding = encodingOf(head);
  return encoding === "utf8" && isBinary(head) ? { type: "binary", what: "a binary file" } : { type: "text", encoding };
}
