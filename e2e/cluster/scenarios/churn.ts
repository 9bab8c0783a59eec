/** Races that the ReplicaSet controller loses on any busy cluster. */
import { expect } from "@playwright/test";
import { admitEverything, podWebhook, reserveBackend, untilPodsAreRefused } from "../../support/faults";
import { lab } from "../../support/lab";
import { namespace, workload } from "../../support/manifests";
import type { Scenarios, Stage } from "./stage";

/** The severity and status of each incident of this cause on a ReplicaSet in the namespace. */
async function statesOf(stage: Stage, cause: string, where: string): Promise<string[]> {
  return (await stage.dashboard.matching({ cause }))
    .filter(({ resources }) => resources.some(({ kind, namespace }) => kind === "ReplicaSet" && namespace === where))
    .map(({ severity, status }) => `${severity} ${status}`);
}

async function expectHarmless(stage: Stage, cause: string, where: string): Promise<void> {
  const states = async () => new Set(await statesOf(stage, cause, where));
  await expect.poll(states, { timeout: 150_000 }).toEqual(new Set(["noise recovered"]));
}

export const churn: Scenarios = {
  async "409s under fast scaling are noise"(stage) {
    await stage.create(namespace("scaling"));
    // These pods are never scheduled, which spares the node and is no warning.
    const scaled = (replicas: number) =>
      workload("Deployment", "scaling/web", { replicas, pod: { schedulerName: "none" } });
    // The controller logs a conflict only when it loses twice in a row, so this runs until it does.
    await expect(async () => {
      await lab.apply([1, 3, 2, 4, 1, 3, 2, 0].map(scaled));
      expect(await statesOf(stage, "conflict", "scaling")).not.toEqual([]);
    }).toPass({ timeout: 100_000, intervals: [2000] });
    await expectHarmless(stage, "conflict", "scaling");
  },

  async "a 404 on an object that was just deleted is noise"(stage) {
    // The ReplicaSet is deleted while a webhook holds up its first pod, and so before its status is written.
    const server = await reserveBackend(async (path, review) => {
      await lab.kubectl(["-n", "fleeting", "delete", "deployment,replicaset", "--all", "--wait=false"]);
      return admitEverything(path, review);
    });
    stage.defer(server.close);
    await stage.create(
      namespace("fleeting", { slow: "on" }),
      podWebhook({ url: `https://127.0.0.1:${server.port}/` }, "slow"),
    );
    await untilPodsAreRefused("fleeting", "failed calling webhook");
    server.start();
    await lab.apply(workload("Deployment", "fleeting/web"));
    await expectHarmless(stage, "not-found-on-update", "fleeting");
  },
};
