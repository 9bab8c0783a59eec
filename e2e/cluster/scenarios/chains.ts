/** Objects that are stuck behind others. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startCloud } from "../../support/cloud";
import { untilPodsAreRefused } from "../../support/faults";
import { helm } from "../../support/helm";
import { lab, toStream } from "../../support/lab";
import { binding, CONTAINER, job, namespace, object, workload } from "../../support/manifests";
import { controllerPod, SYSTEM_LIBRARIES } from "../../support/operators/install";
import { certificate, installPlatformShard, platformTenant, webApp } from "../../support/operators/platform";
import { credentials, database, providerConfig } from "../../support/operators/provider";
import { ingress, ingressRoute } from "../../support/operators/traefik";
import { temporaryFolder } from "../../support/retrace";
import { manage } from "./crossplane";
import type { Stage } from "./stage";
import type { Chain } from "./tracing";

const service = (path: string, app = "web"): object =>
  object("v1", "Service", path, { spec: { selector: { app }, ports: [{ port: 80 }] } });
const asAccount = (serviceAccountName: string) => ({ pod: { serviceAccountName } });
const CREATE_ACCOUNT = /create serviceaccount/;
const byHand = (title: RegExp, ...objects: object[]): Chain["fix"] => ({ title, follow: () => lab.apply(objects) });

async function inNamespace(stage: Stage, name: string, ...objects: object[]): Promise<void> {
  await stage.create(namespace(name));
  await lab.apply(objects);
}

/** The lab has no CSI driver. This one makes a single volume when it starts. */
async function stoppedProvisioner(stage: Stage, where: string, provisioner: string): Promise<object[]> {
  const spec = {
    storageClassName: where,
    accessModes: ["ReadWriteOnce"],
    capacity: { storage: "1Mi" },
    hostPath: { path: `/run/${where}` },
  };
  const volume = JSON.stringify(object("v1", "PersistentVolume", where, { spec }));
  stage.deleteLater(volume);
  await stage.create(
    object("storage.k8s.io/v1", "StorageClass", where, { provisioner }),
    binding(where, "system:persistent-volume-provisioner", `${where}/disks`),
  );
  const pod = controllerPod(`${where}/disks`, {
    command: ["sh", "-c", 'echo "$VOLUME" | /tools/kubectl create --validate=false -f -; exec sleep 86400'],
    mounts: { "/tools": dirname((await lab.shell("command -v kubectl")).trim()), ...SYSTEM_LIBRARIES },
    env: { VOLUME: volume, PROVISIONER_NAME: provisioner },
  });
  return [
    object("v1", "ServiceAccount", `${where}/disks`),
    workload("Deployment", `${where}/disks`, { replicas: 0, pod: { ...pod, terminationGracePeriodSeconds: 0 } }),
  ];
}

export const chains: Record<string, (stage: Stage) => Promise<Chain>> = {
  async "an Ingress, down to a provisioner that is scaled to zero"(stage) {
    const claim = {
      storageClassName: "t-disk",
      accessModes: ["ReadWriteOnce"],
      resources: { requests: { storage: "1Mi" } },
    };
    await inNamespace(
      stage,
      "t-disk",
      ...(await stoppedProvisioner(stage, "t-disk", "disks.example.com")),
      object("v1", "PersistentVolumeClaim", "t-disk/data", { spec: claim }),
      workload("Deployment", "t-disk/web", {
        pod: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
      }),
      service("t-disk/web"),
      ingress("t-disk/front", { service: "web" }),
    );
    const path = ["Ingress", "Service", "Pod", "PersistentVolumeClaim", "StorageClass", "Deployment"];
    return { from: "Ingress/t-disk/front", path, blocker: "disks", fix: /scale deployment\S*\/disks/ };
  },

  async "an Ingress, down to a missing account"(stage) {
    await inNamespace(
      stage,
      "t-account",
      workload("Deployment", "t-account/web", asAccount("payments")),
      service("t-account/web"),
      ingress("t-account/front", { service: "web" }),
    );
    const path = ["Ingress", "Service", "Deployment", "ReplicaSet", "ServiceAccount"];
    return { from: "Ingress/t-account/front", path, blocker: "payments", fix: CREATE_ACCOUNT };
  },

  async "an Ingress whose backend is misspelt"(stage) {
    await inNamespace(
      stage,
      "t-backend",
      workload("Deployment", "t-backend/web"),
      service("t-backend/storefront"),
      ingress("t-backend/front", { service: "storefornt" }),
    );
    return {
      from: "Ingress/t-backend/front",
      path: ["Ingress", "Service"],
      blocker: "storefornt",
      fix: /patch ingress/,
    };
  },

  async "a Service whose selector is misspelt"(stage) {
    await inNamespace(
      stage,
      "t-selector",
      workload("Deployment", "t-selector/storefront"),
      service("t-selector/shop", "storefornt"),
    );
    return { from: "Service/t-selector/shop", path: ["Service"], blocker: "shop", fix: /patch service/ };
  },

  async "Traefik's route, down to a Deployment that is scaled to zero"(stage) {
    await inNamespace(
      stage,
      "t-route",
      workload("Deployment", "t-route/web", { replicas: 0 }),
      service("t-route/web"),
      ingressRoute("t-route/front", { service: "web" }),
    );
    return {
      from: "IngressRoute/t-route/front",
      path: ["IngressRoute", "Service", "Deployment"],
      blocker: "web",
      fix: /scale deployment\S*\/web/,
    };
  },

  async "a StatefulSet whose account is misspelt"(stage) {
    await inNamespace(
      stage,
      "t-typo",
      object("v1", "ServiceAccount", "t-typo/database"),
      workload("StatefulSet", "t-typo/db", asAccount("databsae")),
    );
    return {
      from: "StatefulSet/t-typo/db",
      path: ["StatefulSet", "ServiceAccount"],
      blocker: "databsae",
      fix: /patch statefulset/,
    };
  },

  async "a Job whose account is missing"(stage) {
    await inNamespace(stage, "t-job", job("t-job/seed", { serviceAccountName: "seeder" }));
    return { from: "Job/t-job/seed", path: ["Job", "ServiceAccount"], blocker: "seeder", fix: CREATE_ACCOUNT };
  },

  async "a Helm release, down to a ReplicaSet that a quota refuses"(stage) {
    await inNamespace(stage, "t-helm", object("v1", "ResourceQuota", "t-helm/q", { spec: { hard: { pods: "0" } } }));
    await untilPodsAreRefused("t-helm", "exceeded quota");
    const chart = temporaryFolder();
    mkdirSync(join(chart, "templates"));
    writeFileSync(join(chart, "Chart.yaml"), JSON.stringify({ apiVersion: "v2", name: "shop", version: "1.0.0" }));
    writeFileSync(join(chart, "templates/web.yaml"), JSON.stringify(workload("Deployment", "t-helm/web"), null, 1));
    await helm(["install", "shop", chart, "-n", "t-helm"]);
    return {
      from: "Release/t-helm/shop",
      path: ["Release", "Deployment", "ReplicaSet"],
      blocker: "web-",
      fix: /patch resourcequota/,
    };
  },

  async "a DaemonSet whose pods Pod Security refuses"(stage) {
    await stage.create(namespace("t-security", { "pod-security.kubernetes.io/enforce": "restricted" }));
    await lab.apply(workload("DaemonSet", "t-security/agent"));
    return {
      from: "DaemonSet/t-security/agent",
      path: ["DaemonSet"],
      blocker: "agent",
      fix: /pod-security\.kubernetes\.io\/enforce=/,
    };
  },

  async "a rollout that is paused"(stage) {
    await inNamespace(stage, "t-paused", workload("Deployment", "t-paused/web"));
    await lab.shell(
      "for step in 'rollout status' 'rollout pause'; do kubectl -n t-paused $step deployment/web; done; kubectl -n t-paused set env deployment/web V=2",
    );
    return { from: "Deployment/t-paused/web", path: ["Deployment"], blocker: "web", fix: /rollout resume/ };
  },

  async "a namespace, down to a missing account"(stage) {
    await inNamespace(
      stage,
      "t-whole",
      workload("Deployment", "t-whole/web"),
      workload("DaemonSet", "t-whole/agent", asAccount("watcher")),
    );
    return {
      from: "Namespace//t-whole",
      path: ["Namespace", "DaemonSet", "ServiceAccount"],
      blocker: "watcher",
      fix: CREATE_ACCOUNT,
    };
  },

  async "a Deployment, down to a missing ConfigMap"(stage) {
    const containers = [{ ...CONTAINER, envFrom: [{ configMapRef: { name: "settings" } }] }];
    await inNamespace(stage, "t-settings", workload("Deployment", "t-settings/web", { pod: { containers } }));
    const fix = byHand(/Create ConfigMap t-settings\/settings/, object("v1", "ConfigMap", "t-settings/settings"));
    return {
      from: "Deployment/t-settings/web",
      path: ["Deployment", "ReplicaSet", "Pod", "ConfigMap"],
      blocker: "settings",
      fix,
    };
  },

  async "an operator's object that it may not serve"(stage) {
    await inNamespace(stage, "t-denied", webApp("t-denied/site"));
    return { from: "WebApp/t-denied/site", path: ["WebApp"], blocker: "site", fix: /kind: RoleBinding/ };
  },

  async "an operator's object, down to the operator, which is scaled to zero"() {
    await installPlatformShard("t-idle");
    await lab.apply(webApp("t-idle/site", {}, { shard: "t-idle" }));
    await lab.shell(`
      kubectl -n t-idle wait --for=condition=Ready webapp/site --timeout=90s
      kubectl -n t-idle-system scale deployment/t-idle-operator --replicas=0
      kubectl -n t-idle-system wait --for=delete pod --all --timeout=60s`);
    await lab.apply(webApp("t-idle/site", { settings: { theme: "dark" } }, { shard: "t-idle" }));
    return {
      from: "WebApp/t-idle/site",
      path: ["WebApp", "Deployment"],
      blocker: "t-idle-operator",
      fix: /scale deployment\S*\/t-idle-operator/,
    };
  },

  async "an operator's object, down to the webhook that refuses its finalizer"(stage) {
    await inNamespace(stage, "t-hook", webApp("t-hook/site", { hostname: "hook.example.com" }, { shard: "t-hook" }));
    await lab.shell(`
      kubectl -n platform-system scale deployment/platform-webhook --replicas=0
      kubectl -n platform-system wait --for=delete pod -l app=platform-webhook --timeout=60s
      kubectl label namespace t-hook platform-webhook=on
      for _ in {1..100}; do kubectl -n t-hook annotate webapp/site probe=1 --dry-run=server || break; sleep 0.3; done`);
    await installPlatformShard("t-hook");
    stage.defer(() =>
      lab.shell("kubectl label namespace t-hook platform-webhook-; kubectl -n t-hook delete webapp/site"),
    );
    stage.defer(() => lab.shell("kubectl -n platform-system scale deployment/platform-webhook --replicas=1"));
    return {
      from: "WebApp/t-hook/site",
      path: ["WebApp", "Service", "Deployment"],
      blocker: "platform-webhook",
      fix: /scale deployment\S*\/platform-webhook/,
    };
  },

  async "an operator's object, through a Secret and its Certificate, down to the issuer"(stage) {
    await stage.create(...platformTenant("t-tls"));
    await lab.apply([
      certificate("t-tls/site", { issuer: "authority", secretName: "site-tls" }),
      webApp("t-tls/site", { tlsSecret: "site-tls" }),
    ]);
    const follow = () =>
      lab.shell(`kubectl -n t-tls create configmap authority --from-literal=key=value
        for kind in certificate webapp; do
          kubectl -n t-tls patch $kind/site --type=merge -p '{"spec":{"retry":1}}'
          kubectl -n t-tls wait --for=condition=Ready $kind/site --timeout=90s
        done`);
    const path = ["WebApp", "Secret", "Certificate", "ConfigMap"];
    return {
      from: "WebApp/t-tls/site",
      path,
      blocker: "authority",
      fix: { title: /Create ConfigMap t-tls\/authority/, follow },
    };
  },

  async "Crossplane's database, down to its missing ProviderConfig"(stage) {
    const cloud = await startCloud();
    stage.defer(cloud.close);
    const config = [credentials("t-cloud"), providerConfig("t-cloud", cloud)];
    stage.deleteLater(toStream(config));
    await manage(stage, database("t-orders", "t-cloud"));
    return {
      from: "Database//t-orders",
      path: ["Database", "ProviderConfig"],
      blocker: "t-cloud",
      fix: byHand(/Create ProviderConfig t-cloud/, ...config),
    };
  },

  async "a Deployment whose account is misspelt"(stage) {
    await inNamespace(
      stage,
      "t-rename",
      object("v1", "ServiceAccount", "t-rename/frontend"),
      workload("Deployment", "t-rename/web", asAccount("frontedn")),
    );
    return {
      from: "Deployment/t-rename/web",
      path: ["Deployment", "ReplicaSet", "ServiceAccount"],
      blocker: "frontedn",
      fix: /patch deployment/,
    };
  },
};
