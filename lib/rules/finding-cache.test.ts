import { expect, it, vi } from "vitest";
import { statementOf } from "./error-text";
import { FindingCache } from "./finding-cache";
import { reconcileError } from "./fixtures/entries";
import { serialsIn } from "./serials";

const statement = (error, object?) => statementOf(reconcileError(error, object));

it("judges a statement once, however often it comes", () => {
  const find = vi.fn(({ error }) => ({ summary: error }));
  const cache = new FindingCache(find, serialsIn);
  const findings = Array.from({ length: 5 }, () => cache.get(statement("no fuel"), "error"));
  expect(findings).toEqual(Array(5).fill({ summary: "no fuel" }));
  expect(find).toHaveBeenCalledTimes(1);
});

it("keeps apart statements whose text is alike", () => {
  const cache = new FindingCache(({ object }, alarm) => ({ summary: `${object.kind} ${alarm}` }), serialsIn);
  const get = (kind, alarm) => cache.get(statement("no fuel", { kind, name: "raku" }), alarm).summary;
  for (let round = 0; round < 3; round += 1) {
    expect([get("Kiln", "error"), get("Oven", "error"), get("Oven", "calm")]).toEqual([
      "Kiln error",
      "Oven error",
      "Oven calm",
    ]);
  }
});

const KILN = { kind: "Kiln", name: "raku" };

it.each([
  (attempt) => `read tcp 10.0.0.7:4123${attempt}->10.0.0.9:443: connection reset`,
  (attempt) => `request 0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4${attempt} was refused`,
  (attempt) => `pods "raku-x${attempt}k2p" is forbidden`,
])("judges errors that differ in a serial twice in all, and gives each its own", (errorAt) => {
  const find = vi.fn(({ error }) => ({ chain: [error, error.replaceAll('"', "")] }));
  const cache = new FindingCache(find, serialsIn);
  const errors = [2, 4, 5, 6, 8].map(errorAt);
  expect(errors.map((error) => cache.get(statement(error, KILN), "error").chain[0])).toEqual(errors);
  expect(find).toHaveBeenCalledTimes(2);
});

it("judges each error by itself where the finding has only a part of its serial", () => {
  const cache = new FindingCache(({ error }) => ({ summary: error.slice(0, 11) }), serialsIn);
  const get = (port) => cache.get(statement(`10.0.0.7:${port}->10.0.0.9:443`), "error").summary;
  expect([41234, 41299, 52000].map(get)).toEqual(["10.0.0.7:41", "10.0.0.7:41", "10.0.0.7:52"]);
});

it("judges an error that many objects share twice in all, unless the finding names the object", () => {
  const findFor = (summaryOf) => {
    const find = vi.fn(({ object }) => ({ summary: summaryOf(object) }));
    const cache = new FindingCache(find, serialsIn);
    const names = ["raku", "salt", "soda", "wood"];
    const summaries = names.map((name) => cache.get(statement("no fuel", { name }), "error").summary);
    return [summaries.join(" "), find.mock.calls.length];
  };
  expect(findFor(() => "cold")).toEqual(["cold cold cold cold", 2]);
  expect(findFor(({ name }) => name)[0]).toBe("raku salt soda wood");
});
