import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { lab, labSkipReason } from "../support/lab";
import { startNumberedPods } from "../support/numbered-pods";
import { startRetrace, temporaryFolder } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const DISK_MIB = 48;

test("a full disk is named, what was stored stays readable, and collection catches up once there is room", async () => {
  const dataDir = temporaryFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_MIB}m`, "tmpfs", dataDir]);
  const scene = await startNumberedPods("disk", ["steady"]);
  const { steady } = scene.pods;
  const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "-n", scene.namespace], { dataDir });
  const problems = async () => (await retrace.get("/api/v1/status")).problems;
  try {
    await expect.poll(async () => (await steady.counts(retrace)).size, { timeout: 60_000 }).toBeGreaterThan(5);

    const ballast = join(dataDir, "ballast");
    expect(() => writeFileSync(ballast, Buffer.alloc(DISK_MIB * 2 ** 20, 1))).toThrow(/ENOSPC/);
    await expect
      .poll(problems, { timeout: 90_000 })
      .toContainEqual(expect.stringMatching(/is on a full disk; free some space/));
    expect((await steady.counts(retrace)).size).toBeGreaterThan(5);
    await steady.writeMore(10);

    rmSync(ballast);
    expect(await steady.tally(retrace)).toMatchObject({ lost: 0, doubled: 0 });
    await expect.poll(problems).toEqual([]);
  } finally {
    await Promise.all([retrace.stop(), scene.remove()]);
    execFileSync("umount", [dataDir]);
  }
});
