/** Pods that are admitted, and then do not run. */
import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { CONTAINER, namespace, workload } from "../../support/manifests";
import { runFix, victimsOf } from "./dashboard";
import type { Scenarios } from "./stage";

const deployment = (path: string, container: object = {}) =>
  workload("Deployment", path, { pod: { containers: [{ ...CONTAINER, ...container }] } });

export const stuckPods: Scenarios = {
  async "two workloads crash, and each has an incident of its own"(stage) {
    const exitCodes = { mailer: 3, indexer: 7 };
    await stage.create(namespace("crashes"));
    await Promise.all(
      Object.entries(exitCodes).map(async ([name, code]) => {
        await lab.apply(deployment(`crashes/${name}`, { command: ["sh", "-c", `exit ${code}`] }));
        const incident = await stage.dashboard.find({ cause: "panic", culprit: name });
        await incident.check("confirmed", new RegExp(`exited with code ${code}`));
        expect(victimsOf(await incident.read())).toEqual([`Deployment/crashes/${name}`]);

        await lab.kubectl(["-n", "crashes", "delete", "deployment", name]);
        await incident.status("recovered");
      }),
    );
  },

  async "an image is missing, and is named"(stage) {
    await stage.create(namespace("images"));
    await lab.apply(deployment("images/web", { image: "lab/misspelt" }));
    const on = "Deployment/images/web";
    const incident = await stage.dashboard.find({ cause: "dependency-missing", culprit: "lab/misspelt", on });
    await incident.check("confirmed", /has this error in its status/);
    expect(await runFix(await incident.fix(/rollout history/))).toContain("lab/misspelt");
    expect(
      await stage.dashboard.aboveNoise().then((all) => all.filter((one) => victimsOf(one).includes(on))),
    ).toHaveLength(1);

    await lab.apply(deployment("images/web"));
    await incident.status("recovered");
  },

  async "a pod asks for more than any node has, which is noise at first"(stage) {
    await stage.create(namespace("nodes"));
    await lab.apply(deployment("nodes/giant", { resources: { requests: { cpu: "4000" } } }));
    const incident = await stage.dashboard.find({ cause: "quota-exceeded", culprit: "giant" });
    await incident.check("confirmed", /has this error in its status/);
    expect(await incident.read()).toMatchObject({
      severity: "noise",
      title: expect.stringContaining("Insufficient cpu"),
    });
    expect(await runFix(await incident.fix(/describe nodes/))).toContain("Allocatable");
  },
};
