import { expect, it } from "vitest";
import { someAgents } from "./agents";
import { ControllerDiscovery } from "./discovery";
import { summarisePod } from "./pod";

const pod = (name, image, labels = {}, status = {}) => ({
  ...{ apiVersion: "v1", kind: "Pod", metadata: { namespace: "infra", name, labels } },
  ...{ spec: { containers: [{ name: "main", image }] }, status },
});

it.each([
  ["DNS", pod("resolver", "registry.k8s.io/coredns/coredns:v1.12.1")],
  ["DNS", pod("resolver", "mirror:5000/dns", { "k8s-app": "kube-dns" })],
  ["ingress", pod("edge", "traefik@sha256:0a1b")],
  ["pod network", pod("kube-flannel-ds", "mirror/net")],
  ["storage", pod("disk-node", "registry.k8s.io/sig-storage/csi-node-driver-registrar:v2")],
  ["metrics", pod("monitor", "quay.io/prometheus/prometheus:v3.5.0")],
  [undefined, pod("web", "nginx:1.29")],
  [undefined, pod("exporter", "quay.io/prometheus/node-exporter:v1")],
])("follows the cluster's %s unaided", (role, object) => {
  const discovery = new ControllerDiscovery({ namespaces: [] });
  discovery.upsertPod(object);
  expect(discovery.controllers(0).flatMap(({ foundBy }) => foundBy)).toEqual(
    role ? [`part of the cluster's ${role}`] : [],
  );
});

it("follows a few of a thousand agents, and among them the one in trouble", () => {
  const ready = { conditions: [{ type: "Ready", status: "True" }] };
  const crashing = { containerStatuses: [{ name: "main", restartCount: 3 }] };
  const pods = Array.from({ length: 1000 }, (_, at) =>
    summarisePod(pod(`a${at}`, "x", {}, at === 700 ? crashing : ready)),
  );
  expect(someAgents(pods).map(({ name }) => name)).toEqual(["a700", "a0", "a1", "a2", "a3", "a4"]);
});
