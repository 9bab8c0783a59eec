import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { namespace, object, workload } from "../../support/manifests";
import { runFix } from "./dashboard";
import type { Scenarios } from "./stage";

export const deletions: Scenarios = {
  async "creating pods in a terminating namespace ends by itself"(stage) {
    await stage.create(namespace("term"));
    await lab.apply(workload("StatefulSet", "term/db", { podManagementPolicy: "Parallel" }));
    await lab.kubectl(["-n", "term", "rollout", "status", "statefulset/db"]);
    // The namespace controller waits 5 s before it deletes anything.
    await lab.shell("kubectl delete namespace term --wait=false; kubectl -n term scale statefulset/db --replicas=2");

    const incident = await stage.dashboard.find({
      cause: "namespace-terminating",
      culprit: "term",
      on: "StatefulSet/term/db",
    });
    expect(await incident.status("recovered")).toMatchObject({ severity: "noise" });
  },

  async "a finalizer holds a namespace, and only the namespace's conditions say so"(stage) {
    await stage.create(namespace("fin"));
    await lab.apply(object("v1", "ConfigMap", "fin/held", { metadata: { finalizers: ["example.com/cleanup"] } }));
    stage.defer(() => lab.shell(`kubectl -n fin patch configmap held -p '{"metadata":{"finalizers":null}}' || true`));
    await lab.kubectl(["delete", "namespace", "fin", "--wait=false"]);

    const incident = await stage.dashboard.find({
      cause: "deletion-blocked",
      culprit: "example.com/cleanup",
      on: "Namespace/fin",
    });
    await incident.check("confirmed", /ConfigMap fin\/held/);
    const strip = await incident.fix(/"op":"remove"/);
    expect(strip.risk).toBe("destructive");
    expect((await incident.read()).fixes[0]?.risk).toBe("safe");
    await runFix(strip);
    await incident.status("recovered");
  },

  async "an APIService with no server stops a namespace's deletion"(stage) {
    const group = "retired.example.com";
    const service = { namespace: "kube-system", name: "retired-server", port: 4250 };
    const spec = {
      group,
      version: "v1",
      service,
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 100,
      versionPriority: 1,
    };
    await stage.create(namespace("gone"), object("apiregistration.k8s.io/v1", "APIService", `v1.${group}`, { spec }));
    await lab.kubectl(["delete", "namespace", "gone", "--wait=false"]);

    const incident = await stage.dashboard.find({ cause: "api-missing", culprit: /retired/, on: "Namespace/gone" });
    await incident.check("confirmed", /retired-server/);
    await incident.until("the APIService's own condition", ({ resources }) =>
      resources.some(({ kind }) => kind === "APIService"),
    );
    expect(await stage.dashboard.matching({ cause: "api-missing", culprit: /retired/ })).toHaveLength(1);
    await incident.repairWith(/delete apiservice/i);
  },
};
