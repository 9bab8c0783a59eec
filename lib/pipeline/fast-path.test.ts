/** What is remembered of earlier lines must never change what is made of a later one. */
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { CATALOGUE } from "@/lib/causes/catalogue";
import { createClassifier } from "@/lib/causes/classifier";
import { entryOf, everyWordingOf } from "@/lib/causes/fixtures/wordings";
import { precedentOf } from "@/lib/parsing/build-entry";
import { FORMS, MARKER } from "@/lib/parsing/fixtures/credentials";
import { NOW, SAMPLES } from "@/lib/parsing/fixtures/read";
import { createLogReader } from "@/lib/parsing/log-reader";
import { parseLine } from "@/lib/parsing/parse-line";
import { redact } from "@/lib/parsing/redact";
import { shapeOf } from "@/lib/parsing/redaction/shape";
import { books } from "./fixtures/books";

/** While `isOn`, nothing is remembered: no line has a shape or a precedent, and each statement goes to the rules. */
const fullPath = vi.hoisted(() => ({ isOn: false }));

vi.mock("@/lib/parsing/redaction/shape", async (original) => {
  const { shapeOf } = await original();
  return { shapeOf: (entry) => (fullPath.isOn ? undefined : shapeOf(entry)) };
});

vi.mock("@/lib/parsing/precedents", async (original) => {
  const { recallContent } = await original();
  const { readContent } = await import("@/lib/parsing/content");
  return { recallContent: (text) => (fullPath.isOn ? { content: readContent(text) } : recallContent(text)) };
});

vi.mock("@/lib/rules/finding-cache", async (original) => {
  const { FindingCache } = await original();
  return {
    FindingCache: class extends FindingCache {
      get(...question) {
        return fullPath.isOn ? this.find(...question) : super.get(...question);
      }
    },
  };
});

const classifier = createClassifier();

const ERRORS = CATALOGUE.flatMap(everyWordingOf).map((wording) => entryOf(wording).error ?? "");
const LABELLED = readFileSync(new URL("fixtures/labelled-entries.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).input);

const UUID = "0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d";
/** What varies between attempts, and the spellings in which a digit's value matters to redaction. */
const PARTS = [
  ...[UUID, `"${UUID}"`, `uid=${UUID}`, `"pvc-${UUID}"`, `https://vol-${UUID}.example.com/`, "9f8e7d6c5b4a39281706"],
  ...["read tcp 10.0.0.7:41234->10.0.0.9:443", '"web-48213"', '"web-x7k2p"', 'Secret "web-4821" not found'],
  ...["7", "403", "status 503", "48213", "123456789012345678", "12ms", "2026-01-02T03:04:05.678Z"],
  ...["0.00125", "took=12.3450ms", "03:04:05.678", "2026-01-02T03:04:05+01:00", "1.767225600e+09", "Error 10450"],
  ...["id-2 Zk9QbT3xLr8WvN2cYh5J", "$2a$10$abcdefghijklmnopqrstuv", "u%3Dx%26password%3Dplum", "QUJD/1234/RUZH"],
];
const part = fc.constantFrom(...PARTS);

const FORMATS = [
  (error) => JSON.stringify({ level: "error", ts: "2026-01-02T03:04:05.678Z", msg: "Reconciler error", error }),
  (error) =>
    JSON.stringify({
      level: "error",
      controllerKind: "Site",
      namespace: "shop",
      name: "web",
      reconcileID: UUID,
      error,
    }),
  (error) => `E0102 03:04:05.678901       1 site.go:31] "Sync failed" err=${JSON.stringify(error)} site="shop/web"`,
  (error) => `E0102 03:04:05.678901       1 site.go:31] ${error}`,
  (error) => `I0102 03:04:05.678901       1 site.go:31] ${error}`,
  (error) =>
    JSON.stringify({ level: "info", ts: 1767323045.678, msg: "Retrying", took: 0.125, err: { error, at: 1.255 } }),
  (error) =>
    `1.767323045678e+09\tERROR\tSync failed\t${JSON.stringify({ name: UUID, namespace: "shop", error })}\nmain.sync\n\t/src/site.go:31`,
  (error) => `[pod/site-0/manager] 2026-01-02T03:04:05.678901234Z level=error msg=${JSON.stringify(error)} rv=48213`,
  (error) =>
    JSON.stringify({
      log: `E0102 03:04:05.678901 1 site.go:31] ${error}\n`,
      stream: "stderr",
      time: "2026-01-02T03:04:05.678Z",
    }),
];

/** A known error, with varying parts in the place of some of its words or between them. */
const alteredError = fc
  .tuple(fc.constantFrom(...ERRORS), fc.array(fc.tuple(fc.nat(), fc.nat(1), part), { maxLength: 3 }))
  .map(([error, changes]) => {
    const words = error.split(" ");
    for (const [at, replaced, text] of changes) words.splice(at % (words.length + 1), replaced, text);
    return words.join(" ");
  });
/** A credential that is itself a number or a UUID is the one that a shape could hide. */
const credential = fc.tuple(fc.constantFrom(...FORMS), part).map(([{ text }, value]) => text.replaceAll(MARKER, value));
const line = fc.oneof(
  fc.constantFrom(...LABELLED, ...SAMPLES.map(({ text }) => text)),
  fc.tuple(fc.oneof(alteredError, credential), fc.constantFrom(...FORMATS)).map(([error, format]) => format(error)),
);

/** The text with other digits here and there, and other letters in its ids. Equal words stay equal. */
function varied(text, seed) {
  let state = seed;
  const random = (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const words = new Map();
  const vary = (word) => {
    const isId = word.length >= 16;
    if (!isId && random(8) > 0) return word;
    const alphabet = isId && random(3) > 0 ? "0123456789abcdef" : "0123456789";
    return word.replace(/\w/g, (_, at) => (at === 14 ? "4" : alphabet[random(alphabet.length)]));
  };
  return text
    .replace(/(?<="web-)\d+|\d{5}(?=->)/g, (serial) => serial.replace(/\d/g, () => random(10)))
    .replaceAll("x7k2p", () => ["x7k2p", "9zzqd", "http2", "40404"][random(4)])
    .replace(/\b[\da-f]{8}-[\da-f-]{27}\b|\b[\da-f]{16,}\b|\d+/g, (word) => {
      if (!words.has(word)) words.set(word, vary(word));
      return words.get(word);
    });
}

const seeds = fc.array(fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })), { minLength: 6, maxLength: 6 });

/** The text as a retry logs it: with other times, UUIDs and long numbers, and all else the same. */
function retried(text, seed) {
  let state = seed;
  const next = (alphabet) => {
    state = (state * 48_271) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  };
  return text
    .replace(/\b[\da-f]{8}(?=-[\da-f]{4}-)/g, (id) => id.replace(/./g, () => next("0123456789abcdef")))
    .replace(/(?<=\d\d:\d\d:\d)\d|(?<=\d\.)\d{3,}|(?<=\b[1-9])\d{4,}\b/g, (digits) =>
      digits.replace(/./g, () => next("0123456789")),
    );
}

/** The same error, met while another object was reconciled. */
const onOtherObject = (text, seed) => text.replace(/(?<="name":"|shop\/)web(?=")/, ["db", "web-4821", "a"][seed % 3]);

/** How many entries had a precedent that could stand for them. */
let recalled = 0;

function outcomeOf(texts, isFull) {
  fullPath.isOn = isFull;
  const failures = [];
  const { ledger } = books({ classifier, onFailure: (entry, finding) => failures.push({ entry, finding }) });
  const entries = [];
  const emit = (entry) => {
    if (precedentOf(entry)?.stencil) recalled++;
    entries.push(entry);
    ledger.add(entry);
  };
  for (const text of texts) {
    const reader = createLogReader({ now: NOW, emit });
    for (const line of text.split("\n")) reader.push(line);
    reader.flush();
  }
  ledger.settle();
  fullPath.isOn = false;
  return { entries, failures, batch: ledger.takeBatch() };
}

it("gives the entries, findings, incidents and evidence that reading each line in full does", () => {
  fc.assert(
    fc.property(line, seeds, (text, variations) => {
      const others = variations.map((seed) =>
        seed % 2 ? varied(text, seed) : onOtherObject(varied(text, seed), seed),
      );
      const texts = [text, ...others, ...variations.slice(0, 2).map((seed) => onOtherObject(text, seed)), text];
      expect(outcomeOf(texts, false)).toEqual(outcomeOf(texts, true));
    }),
    { seed: 11, numRuns: 200 },
  );
});

it("makes of an entry with a precedent what parsing, redacting and classifying it does", () => {
  recalled = 0;
  fc.assert(
    fc.property(line, seeds, (text, variations) => {
      const texts = [text, ...variations.map((seed) => retried(text, seed)), text];
      expect(outcomeOf(texts, false)).toEqual(outcomeOf(texts, true));
    }),
    { seed: 11, numRuns: 150 },
  );
  expect(recalled).toBeGreaterThan(600);
});

it("gives each wording on each object the finding that the rules give it", () => {
  for (const entry of CATALOGUE.flatMap(everyWordingOf).map(entryOf)) {
    const { name = "web", ...place } = entry.object ?? { kind: "Site", namespace: "shop" };
    const quoted = /"([\w.-]+)"/.exec(entry.error ?? "")?.[1] ?? name;
    const entries = ["v1.kilns.io", "kiln-0", quoted, name].map((name) => ({ ...entry, object: { ...place, name } }));
    const found = entries.map((entry) => classifier.classify(entry));
    fullPath.isOn = true;
    const expected = entries.map((entry) => classifier.classify(entry));
    fullPath.isOn = false;
    expect(found).toEqual(expected);
  }
});

it("finds a credential in all lines of one shape, or in none", () => {
  const isClean = (raw) => redact(raw) === raw;
  let compared = 0;
  fc.assert(
    fc.property(line, seeds, (text, variations) => {
      const shape = shapeOf({ witness: "log", raw: text });
      for (const raw of variations.map((seed) => (seed % 3 ? varied : retried)(text, seed))) {
        if (shape === undefined || raw === text || shapeOf({ witness: "log", raw }) !== shape) continue;
        compared++;
        expect(isClean(raw), raw).toBe(isClean(text));
      }
    }),
    { seed: 11, numRuns: 2000 },
  );
  expect(compared).toBeGreaterThan(2000);
});

it.each([
  ["/fire?code=12345", "/fire?code=123456"],
  ["id-2 Zk9QbT3xLr8WvN2cYh5J", "id-3 Zk9QbT3xLr8WvN2cYh5J"],
  ["$3$abcdefghijklmnopqrstuv", "$5$abcdefghijklmnopqrstuv"],
  ["u%4Dx%26password%4Dplum", "u%3Dx%26password%3Dplum"],
])("hides the credential after the clean line %s", (clean, secret) => {
  const { ledger } = books();
  const lines = [clean, clean, secret].map((text) => FORMATS[3](`the gears jam on ${text}`));
  for (const text of lines) ledger.add(parseLine(text));
  expect(lines.map((text) => redact(text) === text)).toEqual([true, true, false]);
  expect(ledger.takeBatch().failures.map(({ raw }) => raw)).toEqual(lines.map((text) => redact(text)));
});
