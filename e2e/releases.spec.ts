import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { KEEP_EVERYTHING, storedFacts } from "./releases/stored-facts";
import { startRetrace, temporaryFolder } from "./support/retrace";
import { sampleLog } from "./support/sample-log";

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

    await test.step("and is whole again after an import that adds to its incidents is removed", async () => {
      const imports = `${retrace.url}/api/v1/imports`;
      expect((await retrace.get("/api/v1/imports")).imports).toMatchObject([{ name: "sample.log" }]);
      const data = sampleLog().replaceAll("2026-03-09", "2026-03-10");
      const later = await (await page.request.post(`${imports}?name=later.log`, { data })).json();
      expect(later.incidentIds.filter((id) => id in recorded)).not.toEqual([]);
      expect(later.failures).toBeGreaterThan(0);
      expect((await page.request.delete(`${imports}/${later.id}`)).status()).toBe(204);
      expect(await storedFacts(retrace)).toMatchObject(recorded);
    });

    const [id] = Object.keys(recorded);
    await page.goto(`${retrace.url}/incidents/${id}`);
    await expect(page.getByText("The platform team knows.").first()).toBeVisible();
    await retrace.stop();
  });
}
