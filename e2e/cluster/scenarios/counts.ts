/** The numbers on a resource's and a controller's page, beside kubectl's. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { untilPodsAreRefused } from "../../support/faults";
import { lab } from "../../support/lab";
import { CONTAINER, namespace, object, workload } from "../../support/manifests";
import type { Scenarios, Stage } from "./stage";

const POLLING = { timeout: 150_000, intervals: [1000] };
const PANIC = [
  "panic: assignment to entry in nil map",
  "",
  "goroutine 1 [running]:",
  "main.main()",
  "\t/workspace/cmd/main.go:41 +0x2c",
];

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

async function items(where: string, kind: string) {
  return JSON.parse(await lab.kubectl(["-n", where, "get", kind, "-o=json"])).items;
}

/** What a page shows: the chart's total, and each row above noise. */
async function shownAt({ dashboard }: Stage, path: string) {
  const { histogram, incidents, failuresLastHour } = await dashboard.get<Record<string, never>>(path);
  const raised = incidents.filter(({ severity }) => severity !== "noise");
  return {
    chart: sum(histogram?.series.flatMap(({ counts }) => counts) ?? []),
    rows: raised.map(({ count, countInRange = count }) => countInRange),
    besidePods: raised.flatMap(({ resources }) => resources.map(({ count }) => count)),
    failuresLastHour,
  };
}

export const counts: Scenarios = {
  async "each Deployment under a quota counts its own events, and the quota counts all"(stage) {
    await stage.create(namespace("tally"));
    await lab.apply(object("v1", "ResourceQuota", "tally/none", { spec: { hard: { pods: "0" } } }));
    await untilPodsAreRefused("tally", "exceeded quota");
    await lab.apply(workload("Deployment", "tally/first"));
    const incident = await stage.dashboard.find({ cause: "quota-exceeded", culprit: "none" });
    await incident.until("the fast retries to pass", ({ count }) => count >= 11);
    await lab.apply(workload("Deployment", "tally/second"));

    await expect(async () => {
      const refusals = (await items("tally", "events")).filter(({ reason }) => reason === "FailedCreate");
      const eventsOf = (prefix: string): number =>
        sum(refusals.filter(({ involvedObject }) => involvedObject.name.startsWith(prefix)).map(({ count }) => count));
      for (const [resource, count] of [
        ["Deployment/tally/first", eventsOf("first-")],
        ["Deployment/tally/second", eventsOf("second-")],
        ["ResourceQuota/tally/none", eventsOf("")],
      ]) {
        expect(count).toBeGreaterThan(5);
        const shown = await shownAt(stage, `/resource?resource=${resource}`);
        expect(shown, `${resource}`).toMatchObject({ chart: count, rows: [count] });
      }
    }).toPass(POLLING);

    await lab.kubectl(["-n", "tally", "delete", "deployment", "--all"]);
    await incident.status("recovered");
  },

  async "a controller that panics has one incident, with a failure for each crash"(stage) {
    // The kubelet serves a first run's log for only a few seconds, so it lasts until Retrace follows it.
    const folder = mkdtempSync(join(lab.dir, "panicky-"));
    const script = 'until [ -e /signal/go ]; do sleep 0.5; done; sleep 2; printf "%s\\n" "$@" >&2; exit 2';
    const command = ["sh", "-c", script, "sh", ...PANIC];
    await stage.create(namespace("panicky"));
    await lab.apply(
      workload("Deployment", "panicky/loom-operator", {
        labels: { "control-plane": "controller-manager" },
        pod: {
          containers: [{ ...CONTAINER, command, volumeMounts: [{ name: "signal", mountPath: "/signal" }] }],
          volumes: [{ name: "signal", hostPath: { path: folder } }],
        },
      }),
    );
    await expect
      .poll(async () => (await stage.dashboard.get<{ sources: object[] }>("/sources")).sources, POLLING)
      .toContainEqual(expect.objectContaining({ type: "log", namespace: "panicky", state: "streaming" }));
    writeFileSync(join(folder, "go"), "");

    await expect(async () => {
      const [{ restartCount, state }] = (await items("panicky", "pods"))[0].status.containerStatuses;
      expect(state.running).toBeUndefined();
      const crashes = restartCount + 1;
      expect(crashes).toBeGreaterThanOrEqual(3);
      expect(await shownAt(stage, "/controller?namespace=panicky&name=loom-operator")).toEqual({
        chart: crashes,
        rows: [crashes],
        besidePods: [crashes],
        failuresLastHour: crashes,
      });
    }).toPass(POLLING);

    await lab.kubectl(["-n", "panicky", "delete", "deployment", "--all"]);
  },
};
