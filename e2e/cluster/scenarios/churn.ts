import { expect } from "@playwright/test";
import { lab, toStream } from "../../support/lab";
import { namespace, workload } from "../../support/manifests";
import type { Scenarios, Stage } from "./stage";

/** One kubectl sends objects faster than the controller's cache follows. It is a race, so it is run until it is lost. */
async function expectHarmless(
  stage: Stage,
  cause: string,
  where: string,
  churn: () => Promise<unknown>,
): Promise<void> {
  const found = async () =>
    (await stage.dashboard.matching({ cause })).filter(({ resources }) =>
      resources.some(({ namespace }) => namespace === where),
    );
  await expect(async () => {
    await churn();
    expect(await found()).not.toEqual([]);
  }).toPass({ timeout: 100_000, intervals: [2000] });
  await expect
    .poll(async () => new Set((await found()).map(({ severity, status }) => `${severity} ${status}`)), {
      timeout: 150_000,
    })
    .toEqual(new Set(["noise recovered"]));
}

/** These pods are never scheduled, which spares the node and is no warning. */
const pod = { schedulerName: "none" };

export const churn: Scenarios = {
  async "409s under fast scaling are noise"(stage) {
    await stage.create(namespace("scaling"));
    const scaled = (replicas: number) => workload("Deployment", "scaling/web", { replicas, pod });
    await lab.apply(scaled(0));
    await expectHarmless(stage, "conflict", "scaling", () => lab.apply([1, 3, 2, 4, 1, 3, 2, 0].map(scaled)));
  },

  async "404s on objects that were just deleted are noise"(stage) {
    await stage.create(namespace("fleeting"));
    const deployments = [1, 2, 3, 4, 5].map((n) => workload("Deployment", `fleeting/tmp-${n}`, { replicas: 2, pod }));
    await expectHarmless(stage, "not-found-on-update", "fleeting", async () => {
      await lab.apply(deployments);
      await lab.kubectl(["delete", "--wait=false", "-f", "-"], toStream(deployments));
    });
  },
};
