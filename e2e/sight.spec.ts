import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test, visit } from "./support/dashboard";
import { freePort } from "./support/free-port";
import { startRetrace, temporaryFolder } from "./support/retrace";

test("a server that hangs is not taken for a quiet one", async ({ page, blank }) => {
  const connection = page.getByRole("status", { name: "Connection" });
  await visit(page, blank.url);
  process.kill(blank.pid, "SIGSTOP");
  try {
    await expect(connection).toHaveText("Reconnecting");
  } finally {
    process.kill(blank.pid, "SIGCONT");
  }
  await expect(connection).toHaveText("No cluster");
});

test("a cluster that was never reached is not being read, wherever one looks", async ({ page }) => {
  const kubeconfig = join(temporaryFolder(), "kubeconfig");
  const config = {
    "current-context": "west",
    contexts: [{ name: "west", context: { cluster: "west" } }],
    clusters: [{ name: "west", cluster: { server: `https://127.0.0.1:${await freePort()}` } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
  const retrace = await startRetrace(["--kubeconfig", kubeconfig]);
  const main = page.getByRole("main");
  const open = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
  try {
    await visit(page, retrace.url);
    await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Not reading");
    await expect(main).toContainText("Retrace is not reading");
    const bar = page.getByRole("banner");
    for (const [width, rows] of [
      [360, 2],
      [768, 1],
      [1024, 1],
      [1280, 1],
    ]) {
      await page.setViewportSize({ width, height: 800 });
      expect((await bar.boundingBox())?.height, `The top bar at ${width} px`).toBeLessThan(rows * 50);
    }
    await open("Sources");
    await expect(page.getByRole("status", { name: "State of west" })).toHaveText(
      /^Not reading.*refused the connection/,
    );
    await open("Controllers");
    await expect(main).toContainText("No controller can be seen");
    await open("Events");
    await expect(page.getByRole("status", { name: "Stream" })).toHaveText("Not reading");
    const metrics = await (await fetch(`${retrace.url}/metrics`)).text();
    expect(metrics).toContain('retrace_cluster_up{cluster="west"} 0');
    expect(metrics).toContain('retrace_cluster_sight{cluster="west",sight="not-reading"} 1');
  } finally {
    await page.close();
    await retrace.stop();
  }
});
