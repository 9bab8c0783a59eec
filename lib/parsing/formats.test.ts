import { describe, expect, test } from "vitest";
import { ENVELOPES } from "./envelopes";
import { gist, read, SAMPLES } from "./fixtures/read";
import { GRAMMARS } from "./grammars";
import { readLine } from "./line";
import { PREFIXES } from "./prefixes";

const eachLine = (text, wrap) => text.split("\n").map(wrap).join("\n");

describe.each(SAMPLES)("$grammar.id: $text", ({ grammar, text, expect: expected }) => {
  test("is one entry", () => {
    expect(read(text)).toMatchObject([{ format: grammar.id, ...expected }]);
  });

  test("matches no other grammar, unless that is declared", () => {
    const { text: bare } = readLine(text.split("\n")[0], undefined, new Set());
    const matching = GRAMMARS.filter(({ header }) => header.test(bare)).map(({ id }) => id);
    expect(matching.filter((id) => !grammar.shadows?.includes(id))).toEqual([grammar.id]);
  });

  test("reads the same under every prefix, stacked or not", () => {
    const clean = read(text).map(gist);
    for (const { text: prefix, origin = {} } of PREFIXES.filter(({ id }) => id !== "other-tool").flatMap(
      ({ samples }) => samples,
    )) {
      // A pod's and a container's name before prose cannot be told from prose, until they have been seen before a header.
      const seen = `${prefix}level=info msg=started\n`;
      const entries = read(seen + eachLine(text, (line) => prefix + line), {
        wants: (line) => !line.endsWith("=started"),
      });
      if (grammar.id === "exception") expect(entries.at(-1)?.continuation).toBe(clean[0].continuation);
      else expect(entries.map(gist), prefix).toEqual(clean);
      expect(entries[0].origin ?? {}, prefix).toMatchObject(origin);
    }
    const stacked = eachLine(text, (line) => `[pod/kiln-0/manager] 2026-01-01T00:00:00.000000000Z ${line}`);
    expect(read(stacked).map(gist)).toEqual(clean);
  });

  test("reads the same in every envelope, line by line or whole", () => {
    for (const { wrap, origin = {} } of ENVELOPES.flatMap(({ samples }) => samples)) {
      for (const wrapped of [eachLine(text, (line) => JSON.stringify(wrap(line))), JSON.stringify(wrap(text))]) {
        const entries = read(wrapped);
        expect(entries.map(gist), wrapped).toEqual(read(text).map(gist));
        expect(entries[0].origin ?? {}).toMatchObject(origin);
      }
    }
  });

  test("reads the same when indented, coloured, double-spaced and saved on Windows", () => {
    const saved = eachLine(text, (line) => `    \u001b[31m${line}\u001b[0m\r\n\r`);
    expect(read(saved)).toEqual(read(text));
  });
});

test("a prefix gives its time to a line that has no year", () => {
  for (const { text, time } of PREFIXES.flatMap(({ samples }) => samples)) {
    const [entry] = read(`${text}E0101 05:30:00.000000 1 fire.go:9] no fuel`);
    expect(entry, text).toMatchObject({ format: "klog", message: "no fuel" });
    expect(entry.time, text).toBe(Date.parse(time ?? "2026-01-01T05:30:00Z"));
  }
});

test("the samples of all grammars, one after another, are read as they are alone", () => {
  const whole = SAMPLES.filter(({ text }) => !text.endsWith("the kiln is") && !text.startsWith(" "));
  const separated = whole.map(({ text }) => `{"level":"info","msg":"between"}\n${text}`).join("\n");
  const entries = read(separated).filter(({ message }) => message !== "between");
  expect(entries.map(gist)).toEqual(whole.flatMap(({ text }) => read(text).map(gist)));
});

test("the patterns that see every line are anchored and bounded", () => {
  for (const { source, flags } of [
    ...GRAMMARS.map(({ header }) => header),
    ...PREFIXES.map(({ pattern }) => pattern),
  ]) {
    const bare = source.replace(/\\./g, "x").replace(/\[[^\]]*\]/g, "x");
    expect(bare, source).toMatch(/^\^/);
    expect(bare, source).not.toMatch(/[*+]|,\}/);
    expect(flags).toBe("");
  }
});
