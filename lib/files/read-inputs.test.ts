import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { LimitError, UserError } from "@/lib/model/errors";
import { read, readInput, tarOf, zipOf } from "./fixtures/read";
import { MAX_LINE_LENGTH } from "./limits";
import { readInputs } from "./read-inputs";

const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const LOG = fixture("manager.log");
const BINARY = Buffer.from(Array.from({ length: 4000 }, (_, index) => (index * 7919) % 251));
const SEED = 20260101;

const SAVED = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "a byte order mark": (text) => `\uFEFF${text}`,
  "UTF-16 from PowerShell": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  colours: (text) => text.replace(/.+/g, "\u001b[0;31m$&\u001b[0m"),
  indentation: (text) => text.replace(/.+/g, "    $&"),
  "indentation by a tab": (text) => text.replace(/.+/g, "\t$&"),
  "trailing spaces": (text) => text.replace(/.+/g, "$&  "),
  "blank lines": (text) => `\n\n${text.replaceAll("\n", "\n\n")}`,
  "no final newline": (text) => text.trimEnd(),
  prompts: (text) => `ana@laptop:~/error-pages$ kubectl logs kiln | grep error\n${text}ana@laptop:~/error-pages$ `,
  "PowerShell's prompt": (text) => `PS C:\\Users\\ana> kubectl logs kiln\n${text}`,
  "a code fence": (text) => `\`\`\`console\n$ kubectl logs kiln\n${text}\`\`\`\n`,
  "no-break spaces": (text) => text.replaceAll(" ", "\u00a0"),
  "a quotation": (text) => text.replace(/^/gm, "> "),
  "inline code": (text) => `\`${text.trimEnd()}\``,
  gzip: (text) => gzipSync(text),
  "tar.gz": async (text) => gzipSync(await tarOf({ "a/file": text })),
  "gzip in zip": (text) => zipOf({ "a/": "", "a/file.gz": gzipSync(text) }),
};

const comparable = ({ entries, lines, latestTime, warnings }) => ({ entries, lines, latestTime, warnings });

test("a zip's encrypted files are named as such, and the others are read", async () => {
  const locked = (zip, ...names) => {
    // The first bit of an entry's flags, in the directory at the end.
    for (const name of names) zip[zip.lastIndexOf(name) - 38] |= 1;
    return zip;
  };
  const files = { "a.log": "error: one\n", "b.log": "error: two\n" };
  await expect(read(locked(zipOf(files), "a.log", "b.log"))).rejects.toThrow(/^Cannot read input: it is encrypted\./);
  expect(await read(locked(zipOf(files), "a.log"))).toMatchObject({
    lines: 1,
    unread: [expect.stringMatching(/^Cannot read input\/a\.log: it is encrypted\./)],
  });
});

test("a log gives its entries, and klog takes its year from a later line", async () => {
  const { entries, lines, latestTime } = await read(LOG);
  expect(entries).toMatchObject([
    { message: "Firing failed", time: Date.parse("2024-01-01T00:00:01Z") },
    { message: "Reconciler error", continuation: "main.fire\n\t/src/fire.go:9" },
    { message: "still no fuel" },
  ]);
  expect({ lines, latestTime }).toEqual({ lines: 10, latestTime: Date.parse("2024-01-01T00:00:09Z") });
});

test("pretty-printed entries with no line break between them are read apart", async () => {
  const text = ["no fuel", "no spark"].map((msg) => JSON.stringify({ level: "error", msg }, null, 2)).join("");
  expect((await read(text)).entries).toMatchObject([{ message: "no fuel" }, { message: "no spark" }]);
});

describe.each(["manager.log", "describe.txt"])("%s gives the clean file's result", (name) => {
  test.each(Object.entries(SAVED))("with %s", async (_how, save) => {
    expect(comparable(await read(await save(fixture(name))))).toEqual(comparable(await read(fixture(name))));
  });
});

test("a cut into chunks never changes the result", async () => {
  const text = `${LOG.repeat(20)}${fixture("describe.txt")}[{"textPayload":"error é \\" }"},\n{"textPayload":"error"}]\n`;
  for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`, "utf16le").swap16(), gzipSync(text)]) {
    const whole = await read(bytes);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 200, size: "max" }), async (cuts) => {
        const chunks = [0, ...cuts.sort((a, b) => a - b)].map((start, index) => bytes.subarray(start, cuts[index]));
        expect(await read(...chunks)).toEqual(whole);
      }),
      { seed: SEED, numRuns: 12 },
    );
  }
});

test("damaged input is read or refused, and never crashes", async () => {
  const object = 'kind: Pod\nmetadata:\n  name: a\nstatus:\n  conditions:\n  - type: Ready\n    status: "False"\n';
  const files = [LOG, fixture("describe.txt"), object, gzipSync(LOG), zipOf({ a: LOG }), await tarOf({ a: LOG })];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(3000), async (file, changes, length) => {
      const bytes = Buffer.from(file);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      await read(bytes.subarray(0, length)).catch((error) => expect(error).toBeInstanceOf(UserError));
    }),
    { seed: SEED, numRuns: 300 },
  );
});

describe("folders and archives", () => {
  const DUMP = {
    "namespaces/ceramics/pods/kiln-0/manager/manager/logs/current.log": LOG,
    "shop/till-5c7d9b6f4-x2k8p/logs.txt": "==== START logs for container c of pod shop/till-0 ====\npanic: no\n",
    "core.bin": BINARY,
    "event-filter.html": "<p>error</p>",
  };

  function expectDump({ entries, warnings }) {
    expect(entries.map(({ origin }) => origin).slice(2)).toEqual([
      { namespace: "ceramics", pod: "kiln-0", container: "manager", workload: "kiln" },
      { namespace: "shop", pod: "till-0", container: "c", workload: "till" },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/core\.bin: it is a binary file/)]);
  }

  test("a folder names each log's pod, skips what is not text, and does not loop", async () => {
    const folder = mkdtempSync(join(tmpdir(), "retrace-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [path, contents] of Object.entries(DUMP)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    symlinkSync(folder, join(folder, "loop"));
    expectDump(await readInput({ path: folder }));
  });

  test("so does a tar", async () => expectDump(await read(await tarOf(DUMP))));
  test("so does a zip", async () => expectDump(await read(zipOf(DUMP))));

  test("a link to a folder is followed, and its files count once", async () => {
    const folder = mkdtempSync(join(tmpdir(), "retrace-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const name of ["given", "kiln.sh"]) mkdirSync(join(folder, name));
    writeFileSync(join(folder, "kiln.sh", "a.log"), "error: no fuel\n");
    for (const name of ["latest", "previous"]) symlinkSync(join(folder, "kiln.sh"), join(folder, "given", name));
    for (const path of [join(folder, "given"), folder]) expect((await readInput({ path })).entries).toHaveLength(1);
  });

  test.each([
    ["kiln.sh", LOG, 3],
    ["kiln.go", "error: no fuel\n", 1],
    ["kiln.js", gzipSync(LOG), 3],
    ["fire.sh", `#!/bin/sh\ncat <<END\n${LOG}END\n`, 0],
    ["fire.go", 'package fire\n\nvar cold = errors.New("error")\n', 0],
    ["README.md", "# Kiln\n\nOn an error, fire it again.\n", 0],
    ["junit.xml", '<?xml version="1.0"?>\n<error/>', 0],
    ["kiln.png", BINARY, 0],
  ])("%s is read or passed over by its content", async (name, contents, count) => {
    const { entries, unread } = await read(await tarOf({ "a.log": "hello\n", [name]: contents }));
    expect([entries.length, unread]).toEqual([count, []]);
  });

  test("a gzip that was cut off gives its first lines and a warning", async () => {
    const lines = Array.from({ length: 3000 }, () => `error: ${randomBytes(16).toString("hex")}\n`);
    const { entries, warnings } = await read(gzipSync(lines.join("")).subarray(0, 40_000));
    expect(entries.length).toBeGreaterThan(1000);
    expect(warnings).toEqual([expect.stringContaining("cut off")]);
  });
});

describe("input that was empty or not read in full is told apart", () => {
  const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  const tar = () => tarOf({ a: LOG, b: LOG });

  test.each([
    ["an empty file", () => "", /input is empty/],
    ["blank lines and a prompt", () => "\n \n$ kubectl logs kiln\n", /holds no logs/],
    ["an empty gzip", () => gzipSync(""), /holds no logs/],
    ["an archive of empty files and pages", () => tarOf({ a: "", "index.html": "<p>error</p>" }), /holds no logs/],
    ["an archive in another format", () => tarOf({ a: LOG, b: Buffer.from("377abcaf271c00", "hex") }), /b: .*7-Zip/],
    ["a tar cut off within a file", async () => (await tar()).subarray(0, -1800), /cut off/],
    ["a tar cut off between two files", async () => (await tarOf({ a: LOG })).subarray(0, -1024), /cut off/],
    ["a log with UTF-16 after it", () => joined(LOG.repeat(20), Buffer.from(LOG, "utf16le")), /part of it is binary/],
    ["a log with a gzip after it", () => joined(LOG, gzipSync(LOG)), /part of it is binary/],
    [
      "a table with a gzip after it",
      () => joined(`time,message\n${"2026-01-01T00:00:00Z,hello\n".repeat(400)}`, gzipSync(LOG)),
      /binary/,
    ],
    ["a gzip that goes on after padding", () => joined(gzipSync(LOG), Buffer.alloc(99), gzipSync(LOG)), /padding/],
    ["kubectl finding nothing", () => "No resources found in ceramics namespace.\n", /holds no logs/],
    [
      "kubectl's notices",
      () => 'Found 2 pods, using pod/kiln-0\nDefaulted container "a" out of: a, b\n',
      /holds no logs/,
    ],
    ["a web page beside a log", () => tarOf({ a: LOG, "b.log": "<html>\n<p>Who are you?</p>" }), /b.log is a web page/],
    ["a bucket's answer", () => '<?xml version="1.0"?>\n<Code>NoSuchKey</Code>', /XML document/],
    ["a Git LFS pointer", () => "version https://git-lfs.github.com/spec/v1\nsize 9\n", /LFS pointer/],
    [
      "an error that was taken for prose",
      () => `## Firing\n${LOG}\nThe kiln failed with an error\n`,
      /prose was left out/,
    ],
    ["a line past the limit", () => `${LOG}${"x".repeat(MAX_LINE_LENGTH + 1)}`, /4 MiB/],
    [
      "an object with a stray comma",
      () => '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a",}}',
      /not valid JSON/,
    ],
    ["an object that is not valid", () => `${LOG}apiVersion: v1\nkind: [Pod\n`, /not valid YAML/],
  ])("%s", async (_what, contents, reason) => {
    const { unread, warnings } = await read(await contents());
    expect(unread[0]).toMatch(reason);
    expect(warnings).toEqual(unread);
  });

  test.each([
    ["an empty file beside a log", () => tarOf({ "previous.log": "", "current.log": LOG })],
    ["a cluster's answer that it has no events", () => '{"apiVersion":"v1","items":[],"kind":"List"}'],
    ["a gzip that ends in padding", () => joined(gzipSync(LOG), Buffer.alloc(200_000))],
    ["a log that was truncated while it was open", () => joined(LOG, Buffer.alloc(999), "hello\n")],
    ["a logger that prints raw bytes", () => `${LOG}I0101 00:00:09.000000 1 fire.go:9] \x01\x02\x03\x04\x05\n`],
    ["a log under kubectl's notice", () => `Defaulted container "a" out of: a, b\n${LOG}`],
    ["a log under a heading", () => `## Firing\n${LOG}\nThe kiln is warm\n`],
    ["the same as YAML", () => "apiVersion: v1\nitems: []\nkind: List\n"],
    ["a healthy object", () => "Name:         raku\nNamespace:    ceramics\nEvents:       <none>\n"],
  ])("but not %s", async (_what, contents) => expect((await read(await contents())).unread).toEqual([]));
});

test("progress is reported, and reading waits for the consumer", async () => {
  const chunk = Buffer.from(`I0101 00:00:09.000000 1 fire.go:9] ${"x".repeat(988)}\n`.repeat(512));
  const progress = [];
  let drains = 0;
  await readInputs([{ name: "big", size: chunk.length * 5, stream: Readable.from(Array(5).fill(chunk)) }], {
    wants: () => false,
    onEntry: () => {},
    onProgress: (step) => progress.push(step),
    drain: async () => void drains++,
  });
  // The decoder is one chunk ahead of the lines.
  expect(progress.map(({ bytes, totalBytes, lines }) => [bytes / totalBytes, lines])).toEqual([
    [0.4, 512],
    [0.8, 1536],
    [1, 2560],
  ]);
  expect(drains).toBeGreaterThanOrEqual(5);
});

describe("refusals name their cause", () => {
  const endless = (chunk) =>
    Readable.from(
      (function* () {
        for (;;) yield chunk;
      })(),
    );
  const zipped = (times) => (times === 0 ? LOG : gzipSync(zipped(times - 1)));

  test.each([
    ["a missing file", () => readInput({ path: "/no/such.log" }), UserError, /no such file/],
    ["a binary file", () => read(BINARY), UserError, /binary file/],
    [
      "an endless binary stream",
      () => readInput({ name: "zero", stream: endless(Buffer.alloc(65_536)) }),
      UserError,
      /binary/,
    ],
    ["7-Zip", () => read(Buffer.from("377abcaf271c00", "hex")), UserError, /7-Zip/],
    ["UTF-16 with no mark", () => read(Buffer.from(LOG, "utf16le")), UserError, /UTF-16 with a byte order mark/],
    ["one long line", () => read("x".repeat(MAX_LINE_LENGTH + 1)), LimitError, /limit of 4 MiB/],
    [
      "an endless line",
      () => readInput({ name: "x", stream: endless(Buffer.alloc(2 ** 20, "x")) }),
      LimitError,
      /4 MiB/,
    ],
    ["deep JSON", () => read("[".repeat(100_000)), LimitError, /100 levels/],
    ["deep archives", () => read(zipped(6)), LimitError, /5 archives/],
    [
      "a bomb",
      () => readInput({ name: "bomb", stream: endless(gzipSync(`${" ".repeat(2 ** 20)}\n`.repeat(8))) }),
      LimitError,
      /500 times/,
    ],
  ])("%s", async (_what, attempt, type, message) => {
    const error = await attempt().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(type);
    expect(error.message).toMatch(message);
  });

  test("but one bad line never costs the rest", async () => {
    const bad = ["x".repeat(MAX_LINE_LENGTH + 1), "[".repeat(5000), "\0\u0001".repeat(500)];
    const { entries, warnings } = await read(`${bad.reverse().join(`\n${LOG}`)}\n${LOG}`);
    expect(entries).toHaveLength(9);
    expect(warnings).toEqual([
      expect.stringContaining("100 levels"),
      expect.stringContaining("4 MiB"),
      expect.stringContaining("binary"),
    ]);
  });
});
