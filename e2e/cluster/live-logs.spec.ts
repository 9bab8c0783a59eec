import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { test, visit } from "../support/dashboard";
import { lab, labSkipReason } from "../support/lab";
import { CONTAINER, namespace, workload } from "../support/manifests";
import { startRetrace } from "../support/retrace";
import { denial, failedAttempt } from "../support/sample-log";

const NAMESPACE = "pages-live-logs";
const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

/** A controller that fails once, then prints a numbered line twice a second. */
function chattyController(): object {
  const attempt = { minute: 0, controller: "chatty", object: `App ${NAMESPACE}/web` };
  const script = 'printf %s "$FAILURE"; n=0; while :; do n=$((n+1)); echo "heartbeat $n."; sleep 0.5; done';
  const failure = failedAttempt({ ...attempt, error: denial("chatty", NAMESPACE) }).replace(/"ts":"[^"]+",/g, "");
  return workload("Deployment", `${NAMESPACE}/chatty`, {
    labels: { "control-plane": "controller-manager" },
    pod: { containers: [{ ...CONTAINER, command: ["sh", "-c", script], env: [{ name: "FAILURE", value: failure }] }] },
  });
}

test.afterAll(async () => {
  if (!skipReason) await lab.kubectl(["delete", "namespace", NAMESPACE, "--wait=false", "--ignore-not-found"]);
});

test("live logs follow a real pod through a pause and a lost connection", async ({ page, expectedErrors }) => {
  expectedErrors.push(/net::ERR_INTERNET_DISCONNECTED/);
  await lab.apply([namespace(NAMESPACE), chattyController()]);
  const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "-n", NAMESPACE]);
  const lines = page.getByRole("log");
  const stream = page.getByRole("status", { name: "Stream" });
  const latestBeat = async () => Number([...(await lines.innerText()).matchAll(/heartbeat (\d+)/g)].at(-1)?.[1] ?? 0);

  async function downloadedBeats(): Promise<number[]> {
    const started = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download these lines" }).click();
    const text = await readFile(await (await started).path(), "utf8");
    return [...text.matchAll(/heartbeat (\d+)/g)].map(([, beat]) => Number(beat));
  }

  try {
    await visit(page, `${retrace.url}/controllers`);
    await page.getByRole("link", { name: "Logs of chatty" }).click();
    await expect(lines).toContainText("heartbeat");
    await expect(stream).toHaveText("Live");

    await test.step("a pause holds the view, and counts what is waiting", async () => {
      await page.getByRole("button", { name: "Pause" }).click();
      const paused = await latestBeat();
      await expect(page.getByText(/[1-9]\d* new lines? waiting/)).toBeVisible();
      expect(await latestBeat()).toBe(paused);
      await page.getByRole("button", { name: "Resume" }).click();
      await expect.poll(latestBeat).toBeGreaterThan(paused);
    });

    await test.step("a reconnect appends, with no line lost or repeated", async () => {
      await page.context().setOffline(true);
      await expect(stream).toHaveText("Reconnecting");
      const before = await latestBeat();
      await page.context().setOffline(false);
      await expect(lines).toContainText("Reconnected to Retrace");
      await expect.poll(latestBeat).toBeGreaterThan(before);
      const beats = await downloadedBeats();
      expect(beats).toEqual(beats.map((_, index) => index + 1));
    });

    await test.step("a failing line links to its incident", async () => {
      await page.getByRole("button", { name: "Failures" }).click();
      await expect(lines).not.toContainText("heartbeat");
      await lines.getByRole("link", { name: "Incident" }).click();
      await expect(page.getByRole("heading", { level: 1 })).toContainText("chatty");
    });

    await test.step("events arrive too", async () => {
      await page.getByRole("link", { name: "Events" }).click();
      await expect(stream).toHaveText("Live");
      await lab.kubectl(["-n", NAMESPACE, "scale", "deployment/chatty", "--replicas=0"]);
      await expect(lines).toContainText("Scaled down");
    });
  } finally {
    await page.close();
    await retrace.stop();
  }
});
