/** Installs the operators of e2e/lab/operator in the lab. They run this machine's Node, mounted into their pods. */
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Cloud } from "./cloud";
import { lab, toStream } from "./lab";
import { binding, CONTAINER, clusterRole, definition, namespace, object, rule, workload } from "./manifests";

const PLATFORM = "platform.example.com";
const REGISTRY = "artifactregistry.cnrm.cloud.google.com";
const READ = ["get", "list", "watch"];
const PLATFORM_ACCOUNT = "platform-system/platform-operator";
const CNRM_ACCOUNT = "cnrm-system/cnrm-controller-manager";

function operatorPod(account: string, manager: string, env: Record<string, string> = {}): Record<string, unknown> {
  const mounts = {
    "/host/node": realpathSync(process.execPath),
    "/operator": fileURLToPath(new URL("../lab/operator", import.meta.url)),
    "/lib": "/lib",
    "/lib64": "/lib64",
  };
  // The lab has no kube-proxy, so the injected service address is not served.
  const values = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: String(lab.port), ...env };
  const container = {
    ...CONTAINER,
    name: "manager",
    command: ["/host/node", "/operator/main.mjs", manager],
    env: [
      ...Object.entries(values).map(([name, value]) => ({ name, value })),
      { name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
      { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
    ],
    volumeMounts: Object.keys(mounts).map((mountPath, index) => ({ name: `host-${index}`, mountPath, readOnly: true })),
  };
  return {
    serviceAccountName: account.split("/")[1],
    containers: [container],
    volumes: Object.values(mounts).map((path, index) => ({ name: `host-${index}`, hostPath: { path } })),
  };
}

async function install(definitions: object[], objects: object[], rollout: string[]): Promise<void> {
  await lab.apply(definitions);
  await lab.kubectl(["wait", "--for=condition=Established", "-f", "-"], toStream(definitions));
  await lab.apply(objects);
  await lab.kubectl(["rollout", "status", "--timeout=120s", ...rollout]);
}

/** Two replicas, of which one stands by. It may write ConfigMaps only in namespaces that have `platformTenant`. */
export function installPlatformOperator(): Promise<void> {
  return install(
    [definition(`${PLATFORM}/v1`, "WebApp", "webapps"), definition(`${PLATFORM}/v1`, "Certificate", "certificates")],
    [
      namespace("platform-system"),
      object("v1", "ServiceAccount", PLATFORM_ACCOUNT),
      clusterRole("platform-operator", [
        rule(PLATFORM, ["webapps", "webapps/status", "certificates", "certificates/status"], [...READ, "patch"]),
        rule("", ["configmaps"], READ),
        rule("", ["events"], ["create", "patch"]),
        rule("coordination.k8s.io", ["leases"], ["get", "create", "update"]),
      ]),
      clusterRole("platform-tenant", [
        rule("", ["configmaps", "secrets"], ["get", "create", "update", "patch"]),
        rule("apps", ["deployments"], ["get", "patch"]),
      ]),
      binding("platform-operator", "platform-operator", PLATFORM_ACCOUNT),
      workload("Deployment", PLATFORM_ACCOUNT, {
        replicas: 2,
        labels: { "control-plane": "controller-manager" },
        pod: operatorPod(PLATFORM_ACCOUNT, "platform"),
      }),
    ],
    ["-n", "platform-system", "deployment/platform-operator"],
  );
}

export function platformTenant(name: string): object[] {
  return [namespace(name), binding(`${name}/platform-tenant`, "platform-tenant", PLATFORM_ACCOUNT)];
}

export function webApp(path: string, spec: object = {}): object {
  return object(`${PLATFORM}/v1`, "WebApp", path, { spec });
}

export function certificate(path: string, spec: { issuer: string; secretName: string }): object {
  return object(`${PLATFORM}/v1`, "Certificate", path, { spec });
}

/** Version 1.0 has the bug that fails every update. Call it again with another to upgrade. */
export function installConfigConnector(cloud: Cloud, version = "1.0"): Promise<void> {
  const repositories = ["artifactregistryrepositories", "artifactregistryrepositories/status"];
  return install(
    [definition(`${REGISTRY}/v1beta1`, "ArtifactRegistryRepository", "artifactregistryrepositories")],
    [
      namespace("cnrm-system"),
      object("v1", "ServiceAccount", CNRM_ACCOUNT),
      object("v1", "ConfigMap", "cnrm-system/namespace-id"),
      clusterRole("cnrm-manager", [
        rule(REGISTRY, repositories, [...READ, "patch"]),
        rule("", ["configmaps", "events"], ["get", "create", "patch"]),
      ]),
      binding("cnrm-manager", "cnrm-manager", CNRM_ACCOUNT),
      workload("StatefulSet", CNRM_ACCOUNT, {
        labels: { "cnrm.cloud.google.com/component": "cnrm-controller-manager" },
        pod: operatorPod(CNRM_ACCOUNT, "config-connector", { CLOUD_URL: cloud.url, CONTROLLER_VERSION: version }),
      }),
    ],
    ["-n", "cnrm-system", "statefulset/cnrm-controller-manager"],
  );
}

/** It takes Config Connector's lease on the cloud resource, and destroys that resource on delete unless `abandon`. */
export function repository(path: string, { abandon = false, description = "Container images" } = {}): object {
  const annotations = {
    "cnrm.cloud.google.com/management-conflict-prevention-policy": "resource",
    ...(abandon && { "cnrm.cloud.google.com/deletion-policy": "abandon" }),
  };
  return object(`${REGISTRY}/v1beta1`, "ArtifactRegistryRepository", path, {
    metadata: { annotations },
    spec: { location: "europe-west4", format: "DOCKER", description },
  });
}

export async function uninstallOperators(): Promise<void> {
  await lab.shell(`kubectl delete --ignore-not-found namespace/{platform,cnrm}-system \\
    crd/{webapps,certificates}.${PLATFORM} crd/artifactregistryrepositories.${REGISTRY} \\
    clusterrole/{platform-operator,platform-tenant,cnrm-manager} clusterrolebinding/{platform-operator,cnrm-manager}`);
}
