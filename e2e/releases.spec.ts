import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { KEEP_EVERYTHING, storedFacts } from "./releases/stored-facts";
import { startRetrace, temporaryFolder } from "./support/retrace";

const FOLDER = join(import.meta.dirname, "releases");
const unpacked = (name: string): Buffer => gunzipSync(readFileSync(join(FOLDER, name)));

for (const store of readdirSync(FOLDER).filter((name) => name.endsWith(".db.gz"))) {
  const version = basename(store, ".db.gz");

  test(`what version ${version} stored opens whole`, async ({ page }) => {
    const dataDir = temporaryFolder();
    writeFileSync(join(dataDir, "retrace.db"), unpacked(store));
    const retrace = await startRetrace(KEEP_EVERYTHING, { dataDir });
    const recorded = JSON.parse(unpacked(`${version}.json.gz`).toString());
    expect(await storedFacts(retrace)).toMatchObject(recorded);

    const [id] = Object.keys(recorded);
    await page.goto(`${retrace.url}/incidents/${id}`);
    await expect(page.getByText("The platform team knows.").first()).toBeVisible();
    await retrace.stop();
  });
}
