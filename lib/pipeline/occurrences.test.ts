import { expect, test } from "vitest";
import { HEAD_BYTES } from "@/lib/files/bytes";
import { read } from "@/lib/parsing/fixtures/read";
import { Occurrences } from "./occurrences";

const LOG = "E0101 00:00:01.000000 1 fire.go:9] no fuel\nE0101 00:00:02.000000 1 fire.go:9] no fuel\npanic: cold";

function seriesIn(text) {
  const occurrences = new Occurrences([]);
  return read(text).map((entry) => occurrences.numbered(occurrences.identify(entry)).series);
}

test.each(["2026-01-01T00:00:03.123456789Z ", "[pod/kiln-0/manager] "])(
  "a later import knows each entry again under the prefix %j",
  (prefix) => {
    expect(seriesIn(LOG.replace(/^/gm, prefix))).toEqual(seriesIn(LOG));
    expect(seriesIn(LOG).map(({ count }) => count)).toEqual([1, 1, 1]);
  },
);

const UNDATED = 'Error: secrets "fuel" not found\n';

/** Gives a function that imports files, each of some copies of one error, and returns how many failures it added. */
function emptyStore() {
  const [cursors, counted] = [new Map(), new Map()];
  return (files) => {
    const occurrences = new Occurrences([...cursors]);
    let added = 0;
    for (const [place, copies] of Object.entries(files)) {
      const text = UNDATED.repeat(copies);
      occurrences.enter({ place, head: Buffer.from(text).subarray(0, HEAD_BYTES), size: text.length });
      for (const entry of read(text)) {
        const { id, count } = occurrences.numbered(occurrences.identify(entry)).series;
        if (count > (counted.get(id) ?? 0)) added++;
        counted.set(id, Math.max(count, counted.get(id) ?? 0));
        occurrences.keepFileWith("incident");
      }
    }
    for (const [key, value] of occurrences.cursors()) cursors.set(key, value);
    return added;
  };
}

test.each([
  ["two folders, the longer first", [{ "/a/kiln.log": 3 }, { "/b/kiln.log": 2 }], [3, 2]],
  ["two folders, the shorter first", [{ "/b/kiln.log": 2 }, { "/a/kiln.log": 3 }], [2, 3]],
  ["a shorter upload under one name", [{ "kiln.log": 400 }, { "kiln.log": 300 }], [400, 300]],
  ["a file that grows", [{ "/a/kiln.log": 2 }, { "/a/kiln.log": 400 }, { "kiln.log": 401 }], [2, 398, 1]],
  ["a renamed copy", [{ "/a/kiln.log": 3 }, { "/b/copy.log": 3 }], [3, 0]],
  ["equal files in one folder", [{ "/a/one.log": 3, "/a/two.log": 3 }], [6]],
])("undated failures count once: %s", (_what, imports, added) => {
  const store = emptyStore();
  expect(imports.map(store)).toEqual(added);
  expect(imports.map(store)).toEqual(added.map(() => 0));
});
