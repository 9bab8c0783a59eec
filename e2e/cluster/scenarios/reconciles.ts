/** What real frameworks show of their reconciles: hot loops, and an object's attempts. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import type { AttemptDetail, AttemptList } from "@/lib/model/api/attempts";
import type { PeriodReport } from "@/lib/model/api/period-report";
import { lab } from "../../support/lab";
import { object } from "../../support/manifests";
import { backup, backupTenant } from "../../support/operators/kopf";
import { installPlatformShard, platformTenant, webApp } from "../../support/operators/platform";
import { settings, untilCopied } from "./kopf";
import type { Scenarios, Stage } from "./stage";

const POLLING = { timeout: 60_000 };
const LOOP = { bug: "timestamp-in-status" };

const attemptsOn = async ({ dashboard }: Stage, resource: string) =>
  (await dashboard.get<AttemptList>(`/attempts?resource=${resource}`)).attempts;

const editSpec = (namespace: string, name: string, spec: object): Promise<string> =>
  lab.kubectl(["-n", namespace, "patch", name, "--type=merge", "-p", JSON.stringify({ spec })]);

export const reconciles: Scenarios = {
  async "controller-runtime wakes itself with a timestamp, and the report names the edit that ended it"(stage) {
    await installPlatformShard("looping");
    await lab.apply(webApp("looping/site", LOOP, { shard: "looping" }));
    const on = "WebApp/looping/site";
    const incident = await stage.dashboard.find({ cause: "hot-loop", on });
    await incident.check("confirmed", /by platform changes only status\.lastReconciled, and wakes the controller/);
    const wakers = (await attemptsOn(stage, on)).flatMap(({ precededBy }) => precededBy);
    expect(wakers).toContainEqual(
      expect.objectContaining({ changes: [expect.objectContaining({ path: "status.lastReconciled" })] }),
    );

    await editSpec("looping", "webapp/site", { bug: null });
    expect((await incident.status("recovered")).title).toContain("by rewriting status.lastReconciled");
    const { recovered } = await stage.dashboard.get<PeriodReport>("/report");
    const [change] = recovered.entries.find(({ id }) => id === incident.id)?.changes ?? [];
    expect(change?.changes).toMatchObject([{ path: "spec.bug", before: '"timestamp-in-status"' }]);
  },

  async "kopf wakes itself with a timestamp, and its log and the watch make one incident"(stage) {
    await stage.create(...backupTenant("kopf-loop"));
    await lab.apply([settings("kopf-loop"), backup("kopf-loop/daily", { source: "settings", ...LOOP })]);
    const wanted = { cause: "hot-loop", on: "kopf-loop/daily" };
    const incident = await stage.dashboard.find(wanted);
    await incident.check("confirmed", /changes only status\.lastChecked, and wakes the controller again/);
    const witnesses = async () =>
      (
        await stage.dashboard.get<{ failures: { witness: string }[] }>(`/incidents/${incident.id}/failures`)
      ).failures.map(({ witness }) => witness);
    await expect.poll(witnesses, POLLING).toEqual(expect.arrayContaining(["log", "condition"]));
    expect(await stage.dashboard.matching(wanted)).toHaveLength(1);
    await editSpec("kopf-loop", "backup/daily", { bug: null });
    await incident.status("recovered");
  },

  async "an edit breaks a WebApp, and its failing attempt is compared with the good one"(stage) {
    await stage.create(...platformTenant("attempts"));
    await lab.apply(webApp("attempts/site"));
    await lab.kubectl(["-n", "attempts", "wait", "--for=condition=Ready", "webapp/site", "--timeout=60s"]);
    // The API server dates a change to the second, so the good attempt has to be in an earlier one.
    await sleep(1000);
    await editSpec("attempts", "webapp/site", { deployment: "absent" });
    const on = "WebApp/attempts/site";
    let key = "";
    await expect(async () => {
      const [good, first, second] = (await attemptsOn(stage, on)).toReversed();
      expect([good?.outcome, first?.outcome, second?.outcome]).toEqual(["no-error", "failed", "failed"]);
      expect(first).toMatchObject({ error: expect.stringContaining('"absent" not found'), waited: expect.any(Number) });
      expect(first?.precededBy).toMatchObject([{ type: "spec", changes: [{ path: "spec.deployment" }] }]);
      key = first?.key ?? "";
    }).toPass(POLLING);

    const { comparison } = await stage.dashboard.get<AttemptDetail>(`/attempt?resource=${on}&key=${key}`);
    expect(comparison?.lines).toMatchObject([
      { good: { fields: { generation: "1" } }, failing: { fields: { generation: "2" } } },
      { failing: { message: "Reconciler error" } },
    ]);
  },

  async "kopf's attempts are found with no id"(stage) {
    await stage.create(...backupTenant("kopf-attempts"));
    await lab.apply(backup("kopf-attempts/daily", { source: "late" }));
    const read = () => attemptsOn(stage, "Backup/kopf-attempts/daily");
    await expect
      .poll(async () => (await read()).at(-1), POLLING)
      .toMatchObject({ outcome: "failed", waitAsked: 10_000 });
    await lab.apply(object("v1", "ConfigMap", "kopf-attempts/late", { data: { theme: "dark" } }));
    await untilCopied("kopf-attempts");
    await expect.poll(async () => (await read())[0]?.outcome, POLLING).toBe("succeeded");
  },
};
