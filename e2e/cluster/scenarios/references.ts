/** Objects that name something which is not there. */
import { autoscaler, reserveBackend } from "../../support/faults";
import { lab } from "../../support/lab";
import { namespace, object, workload } from "../../support/manifests";
import { runFix, victimsOf } from "./dashboard";
import type { Scenarios } from "./stage";

const METRICS = "metrics.k8s.io/v1beta1";

/** Enough of metrics-server for an autoscaler: every pod uses 1 MiB. */
async function answerMetrics(path: string): Promise<object | undefined> {
  if (path === `/apis/${METRICS}`) {
    const resources = [
      { name: "pods", singularName: "", namespaced: true, kind: "PodMetrics", verbs: ["get", "list"] },
    ];
    return { apiVersion: "v1", kind: "APIResourceList", groupVersion: METRICS, resources };
  }
  const [, namespace] = /\/namespaces\/([\w-]+)\/pods/.exec(path) ?? [];
  if (!namespace) return undefined;
  const names = await lab.kubectl(["-n", namespace, "get", "pods", "-o", "jsonpath={.items[*].metadata.name}"]);
  const usage = {
    timestamp: new Date().toISOString(),
    window: "10s",
    containers: [{ name: "main", usage: { memory: "1Mi" } }],
  };
  const items = names.split(" ").map((name) => ({ metadata: { namespace, name }, ...usage }));
  return { apiVersion: METRICS, kind: "PodMetricsList", items };
}

export const references: Scenarios = {
  async "an autoscaler's target is misspelt, and then there is no metrics API"(stage) {
    await stage.create(namespace("hpa"));
    await lab.apply([workload("Deployment", "hpa/web"), autoscaler("hpa/web", "wbe")]);
    const on = "HorizontalPodAutoscaler/hpa/web";
    const typo = await stage.dashboard.find({ cause: "dependency-missing", culprit: "wbe", on });
    await typo.check("confirmed", /wbe/);

    await runFix(await typo.fix(/scaleTargetRef/));
    const metrics = await stage.dashboard.find({ cause: "api-missing", culprit: /metrics\.k8s\.io/, on });
    await metrics.check("confirmed", /metrics\.k8s\.io/);
    await typo.status("recovered");

    const server = await reserveBackend(answerMetrics);
    stage.defer(server.close);
    server.start();
    const [group, version] = METRICS.split("/");
    const service = { namespace: "hpa", name: "metrics", port: server.port };
    await stage.create(
      object("v1", "Service", "hpa/metrics", { spec: { type: "ExternalName", externalName: "localhost" } }),
      object("apiregistration.k8s.io/v1", "APIService", `${version}.${group}`, {
        spec: { group, version, service, insecureSkipTLSVerify: true, groupPriorityMinimum: 100, versionPriority: 1 },
      }),
    );
    await metrics.status("recovered");
  },

  async "a claim's StorageClass is missing, and its workload waits for it"(stage) {
    const size = { storage: "1Mi" };
    const common = { storageClassName: "fast", accessModes: ["ReadWriteOnce"] };
    await stage.create(namespace("pvc"));
    await lab.apply([
      object("v1", "PersistentVolumeClaim", "pvc/data", { spec: { ...common, resources: { requests: size } } }),
      workload("Deployment", "pvc/db", {
        pod: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
      }),
    ]);
    const incident = await stage.dashboard.find({
      cause: "dependency-missing",
      culprit: "fast",
      on: "PersistentVolumeClaim/pvc/data",
    });
    await incident.check("confirmed", /StorageClass fast/);
    await incident.until("the Deployment that mounts it", (found) => victimsOf(found).includes("Deployment/pvc/db"));

    await stage.create(
      object("v1", "PersistentVolume", "fast-1", {
        spec: { ...common, capacity: size, hostPath: { path: "/run/fast-1" } },
      }),
    );
    await incident.status("recovered");
  },
};
