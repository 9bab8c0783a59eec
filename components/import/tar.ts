const BLOCK = 512;
const TYPES = { file: "0", folder: "5", longName: "L" };
const encoder = new TextEncoder();

function header(type: keyof typeof TYPES, size: number, modified = 0): Uint8Array<ArrayBuffer> {
  const block = new Uint8Array(BLOCK);
  const put = (offset: number, text: string): void => block.set(encoder.encode(text), offset);
  const octal = (value: number, digits: number): string => value.toString(8).padStart(digits, "0");
  put(0, ".");
  put(124, octal(size, 11));
  put(136, octal(Math.max(0, Math.floor(modified / 1000)), 11));
  put(148, " ".repeat(8));
  put(156, TYPES[type]);
  put(257, "ustar  ");
  put(
    148,
    `${octal(
      block.reduce((sum, byte) => sum + byte),
      6,
    )}\0`,
  );
  return block;
}

const padding = (size: number): ArrayBuffer => new ArrayBuffer((BLOCK - (size % BLOCK)) % BLOCK);

/** A GNU tar that only refers to the files, so that the browser reads them from disk as it uploads. */
export function tarOf(name: string, files: [path: string, file: File][]): File {
  const members = files.flatMap(([path, file]) => {
    // A header has room for 100 bytes, so each path goes in an entry of its own.
    const longName = encoder.encode(path);
    const named = [header("longName", longName.length), longName, padding(longName.length)];
    return [...named, header("file", file.size, file.lastModified), file, padding(file.size)];
  });
  // With no entry at all, nothing would say that it is an archive.
  return new File([header("folder", 0), ...members, new ArrayBuffer(2 * BLOCK)], name);
}
