/** Five reasons why a ReplicaSet cannot create pods. All of them read "is forbidden" or look like 0/1. */
import { expect } from "@playwright/test";
import {
  admitEverything,
  podWebhook,
  reserveBackend,
  teamLabelPolicy,
  untilPodsAreRefused,
} from "../../support/faults";
import { lab } from "../../support/lab";
import { job, namespace, object, workload } from "../../support/manifests";
import { runFix, victimsOf } from "./dashboard";
import type { Scenarios } from "./stage";

export const refusedPods: Scenarios = {
  async "a dead webhook is one critical incident with all its victims"(stage) {
    const server = await reserveBackend(admitEverything);
    stage.defer(server.close);
    await stage.create(
      namespace("hook", { policy: "on" }),
      podWebhook({ url: `https://127.0.0.1:${server.port}/validate` }),
    );
    await untilPodsAreRefused("hook", "failed calling webhook");
    await lab.apply([workload("Deployment", "hook/api"), workload("StatefulSet", "hook/db"), job("hook/migrate")]);

    const incident = await stage.dashboard.find({ cause: "webhook-unreachable", culprit: "pods.policy.example.com" });
    const all = await incident.until("three victims", (found) => victimsOf(found).length >= 3 && found);
    expect(victimsOf(all)).toEqual(["Deployment/hook/api", "Job/hook/migrate", "StatefulSet/hook/db"]);
    expect(all.severity).toBe("critical");
    await incident.check("confirmed", /ValidatingWebhookConfiguration policy/);

    server.start();
    await incident.nudgeToRecovery();
  },

  async "a quota: waiting, the nudge, a regression and the printed fix"(stage) {
    const setQuota = (pods: string) =>
      lab.apply(object("v1", "ResourceQuota", "quota/q", { spec: { hard: { pods } } }));
    await stage.create(namespace("quota"));
    await setQuota("0");
    await untilPodsAreRefused("quota", "exceeded quota");
    await lab.apply(workload("Deployment", "quota/api"));
    const incident = await stage.dashboard.find({ cause: "quota-exceeded", culprit: "q", on: "Deployment/quota/api" });
    await incident.check("confirmed", /pods/);

    // Each edit is another failed attempt, which doubles the wait for the next: minutes of backoff within seconds.
    await incident.until("the fast retries to pass", ({ count }) => count >= 11);
    await lab.shell("for n in {1..6}; do kubectl -n quota annotate replicaset --all --overwrite attempt=$n; done");
    await incident.until(
      "the backoff to grow",
      ({ count, lastSeen }) => count >= 17 && Date.now() - Date.parse(lastSeen) > 11_000,
    );
    await setQuota("1");
    const waiting = await incident.status("waiting");
    expect(Date.parse(waiting.nextRetryAt ?? "")).toBeGreaterThan(Date.now() + 60_000);
    await incident.nudgeToRecovery();

    await lab.kubectl(["-n", "quota", "scale", "deployment/api", "--replicas=3"]);
    expect(await incident.status("failing")).toMatchObject({ regressed: true });
    await incident.repairWith(/patch resourcequota.*"pods":"3"/);
    await lab.kubectl(["-n", "quota", "rollout", "status", "deployment/api", "--timeout=30s"]);
  },

  async "Pod Security refuses the pods"(stage) {
    await stage.create(namespace("psa", { "pod-security.kubernetes.io/enforce": "restricted" }));
    await lab.apply(workload("Deployment", "psa/api"));
    const incident = await stage.dashboard.find({ cause: "admission-denied", on: "Deployment/psa/api" });
    await incident.check("confirmed", /restricted/);

    // The lab's pods need the host's network, which no securityContext can make up for.
    const lower = await incident.fix(/pod-security\.kubernetes\.io\/enforce=/);
    expect(lower.risk).not.toBe("safe");
    await runFix(lower);
    await incident.status("recovered");
  },

  async "an admission policy refuses the pods"(stage) {
    await stage.create(namespace("vap", { "team-policy": "on" }), ...teamLabelPolicy());
    await untilPodsAreRefused("vap", "pods need a team label");
    await lab.apply(workload("Deployment", "vap/api"));
    const incident = await stage.dashboard.find({
      cause: "admission-denied",
      culprit: "require-team",
      on: "Deployment/vap/api",
    });
    await incident.check("confirmed", /require-team/);

    await lab.apply(workload("Deployment", "vap/api", { labels: { team: "shop" } }));
    await incident.status("recovered");
  },

  async "the ServiceAccount is missing"(stage) {
    await stage.create(namespace("nosa"));
    await lab.apply(workload("Deployment", "nosa/api", { pod: { serviceAccountName: "payments" } }));
    const incident = await stage.dashboard.find({
      cause: "dependency-missing",
      culprit: "payments",
      on: "Deployment/nosa/api",
    });
    await incident.check("confirmed", /payments/);
    await incident.repairWith(/kind: ServiceAccount|create serviceaccount/);
  },
};
