/** Pods that are admitted, and then do not run. */
import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { CONTAINER, job, namespace, workload } from "../../support/manifests";
import { runFix, victimsOf } from "./dashboard";
import type { Scenarios, Stage } from "./stage";

const deployment = (path: string, container: object = {}) =>
  workload("Deployment", path, { pod: { containers: [{ ...CONTAINER, ...container }] } });

const aboveNoiseOn = async (stage: Stage, victim: string) =>
  (await stage.dashboard.aboveNoise()).filter((incident) => victimsOf(incident).includes(victim));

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

  async "an init container crashes, and the printed command shows its log"(stage) {
    const initContainers = [{ ...CONTAINER, name: "migrate", command: ["sh", "-c", "echo no schema; exit 4"] }];
    await stage.create(namespace("inits"));
    await lab.apply(workload("Deployment", "inits/api", { pod: { initContainers } }));
    const incident = await stage.dashboard.find({ cause: "panic", on: "Deployment/inits/api" });
    await incident.check("confirmed", /Container migrate .* code 4/);
    await incident.check("confirmed", /container migrate logged “no schema”/);
    const fix = await incident.fix(/-c migrate/);
    // The kubelet serves no previous log in the moment of a restart.
    await expect(async () => expect(await runFix(fix)).toContain("no schema")).toPass({ timeout: 60_000 });

    await lab.apply(deployment("inits/api"));
    await incident.status("recovered");
  },

  async "a command that is not in the image is named, in one incident"(stage) {
    await stage.create(namespace("commands"));
    await lab.apply(deployment("commands/typo", { command: ["slep"] }));
    const incident = await stage.dashboard.find({ cause: "panic", culprit: "typo" });
    await incident.check("confirmed", /slep/);
    expect(await aboveNoiseOn(stage, "Deployment/commands/typo")).toHaveLength(1);

    await lab.apply(deployment("commands/typo"));
    await incident.status("recovered");
  },

  async "a probe fails and a selector matches no node, each for its own workload"(stage) {
    await stage.create(namespace("probes"));
    await lab.apply([
      deployment("probes/unready", { readinessProbe: { exec: { command: ["cat", "/ready"] }, periodSeconds: 3 } }),
      workload("Deployment", "probes/picky", { pod: { nodeSelector: { disk: "marble" } } }),
    ]);
    for (const [cause, culprit, shown] of [
      ["probe-failed", "unready", "cat /ready"],
      ["unschedulable", "picky", "disk=marble"],
    ]) {
      const incident = await stage.dashboard.find({ cause, culprit });
      await incident.check("confirmed", /still failing/);
      expect(await runFix(await incident.fix(/describe pod/))).toContain(shown);
      await lab.apply(deployment(`probes/${culprit}`));
      await incident.status("recovered");
    }
  },

  async "a Job gives up, and the printed command shows why"(stage) {
    const containers = [{ ...CONTAINER, command: ["sh", "-c", "echo no table; exit 1"] }];
    const failing = job("jobs/seed", { containers });
    failing.spec.backoffLimit = 0;
    await stage.create(namespace("jobs"));
    await lab.apply(failing);
    const incident = await stage.dashboard.find({ cause: "job-failed", culprit: "seed" });
    await incident.check("confirmed", /logged “no table”/);
    expect(await runFix(await incident.fix(/logs pod/))).toContain("no table");

    await lab.kubectl(["-n", "jobs", "delete", "job", "seed"]);
    await incident.status("recovered");
  },

  async "an image is missing, and is named"(stage) {
    await stage.create(namespace("images"));
    await lab.apply(deployment("images/web", { image: "lab/misspelt" }));
    const on = "Deployment/images/web";
    const incident = await stage.dashboard.find({ cause: "dependency-missing", culprit: "lab/misspelt", on });
    await incident.check("confirmed", /has this error in its status/);
    expect(await runFix(await incident.fix(/rollout history/))).toContain("lab/misspelt");
    expect(await aboveNoiseOn(stage, on)).toHaveLength(1);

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
