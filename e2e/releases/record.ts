// Keeps a store of this version, with what it holds, for every later version to open. See docs/testing.md.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import Libsql from "libsql";
import { ROOT, startRetrace, temporaryFolder } from "../support/retrace";
import { sampleLog } from "../support/sample-log";
import { KEEP_EVERYTHING, storedFacts } from "./stored-facts";

test("record this version's store", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const retrace = await startRetrace(KEEP_EVERYTHING);
  const send = async (method: string, path: string, body?: string) => {
    const headers = { "content-type": "application/json" };
    expect((await fetch(`${retrace.url}/api/v1${path}`, { method, headers, body })).ok, path).toBe(true);
  };
  await send("POST", "/demo");
  await send("POST", "/imports?name=sample.log", sampleLog());
  const [{ id }] = await retrace.incidents();
  await send("POST", `/incidents/${id}/notes`, JSON.stringify({ text: "The platform team knows." }));
  await send("PUT", `/incidents/${id}/mute`, "{}");
  await send("POST", `/incidents/${id}/snapshots`, "{}");
  const facts = await storedFacts(retrace);
  await retrace.stop();

  const compact = join(temporaryFolder(), "retrace.db");
  new Libsql(join(retrace.dataDir, "retrace.db")).exec(`vacuum into '${compact}'`);
  // A released store is never replaced.
  const keep = (name: string, bytes: string | Buffer) =>
    writeFileSync(join(import.meta.dirname, name), gzipSync(bytes, { level: 9 }), { flag: "wx" });
  keep(`${version}.db.gz`, readFileSync(compact));
  keep(`${version}.json.gz`, JSON.stringify(facts));
});
