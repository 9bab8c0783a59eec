import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "@/e2e/support/retrace";
import { UserError } from "@/lib/model/errors";
import { Importer } from "./importer";

test("an upload in progress is discarded at the stop, and one that is cut off is no internal error", async () => {
  const folder = temporaryFolder();
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  let sender;
  const importer = new Importer({});
  const upload = importer.upload("a.log", new ReadableStream({ start: (controller) => (sender = controller) }), 0);
  await expect.poll(() => readdirSync(folder, { recursive: true }), { timeout: 30_000 }).toHaveLength(2);

  importer.discardUploads();
  expect(readdirSync(folder)).toEqual([]);
  sender.error(Object.assign(new Error("aborted"), { code: "ECONNRESET" }));
  await expect(upload).rejects.toThrow(UserError);
});
