import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { temporaryFolder } from "@/e2e/support/retrace";
import { zipMembers } from "./archives";
import { read, zipOf } from "./fixtures/read";
import { spool } from "./spool";

let folder;
beforeEach(() => {
  folder = temporaryFolder();
  vi.stubEnv("TMPDIR", folder);
});
afterEach(() => void vi.unstubAllEnvs());

/** Checks around each chunk that a kill at that moment would leave nothing. */
async function* watched(...chunks) {
  for (const chunk of chunks) {
    expect(readdirSync(folder)).toEqual([]);
    yield Buffer.from(chunk);
  }
  expect(readdirSync(folder)).toEqual([]);
}

test("what is spooled has no name at any time, and comes back whole", async () => {
  const file = await spool(watched("password=", "hunter2"));
  expect(await text(file.createReadStream({ start: 0 }))).toBe("password=hunter2");
});

test("a zip has no name in the temporary folder while it is read", async () => {
  const contents = [];
  for await (const { bytes } of zipMembers("a.zip", watched(zipOf({ "a.log": "one", "b.log": "two" })))) {
    expect(readdirSync(folder)).toEqual([]);
    contents.push(await text(bytes));
  }
  expect(contents).toEqual(["one", "two"]);
});

test("a temporary folder that cannot be written is named, and the zip is not blamed", async () => {
  vi.stubEnv("TMPDIR", join(folder, "missing"));
  await expect(read(zipOf({ "a.log": "one" }))).rejects.toThrow(/cannot be saved in .*missing .*set TMPDIR/);
});
