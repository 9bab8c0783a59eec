import { expect, it } from "vitest";
import { clusterOf } from "../fixtures/catalogue";
import { takeNotes } from "./notes";
import { formatQuantity, parseQuantity } from "./quantity";
import { likelyMeant } from "./similar";

const object = (group, kind, metadata, spec) => ({
  apiVersion: `${group}/v1`,
  kind,
  metadata: { namespace: "shop", name: "a", ...metadata },
  spec,
});
const annotated = (group, key, value) => object(group, "Bucket", { annotations: { [key]: value } });
const crossplane = (spec) => object("s3.aws.upbound.io", "Bucket", {}, { forProvider: {}, ...spec });
const flux = (spec) => object("kustomize.toolkit.fluxcd.io", "Kustomization", {}, spec);
const annotations = {
  "s3.services.k8s.aws/deletion-policy": "retain",
  "cnrm.cloud.google.com/deletion-policy": "abandon",
};
const cluster = clusterOf([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", annotations } }]);

it.each([
  ["keeps", annotated("s.cnrm.cloud.google.com", "cnrm.cloud.google.com/deletion-policy", "abandon")],
  ["destroys", annotated("s.cnrm.cloud.google.com", "cnrm.cloud.google.com/deletion-policy", "Abandon")],
  ["destroys", object("s.cnrm.cloud.google.com", "Bucket")],
  ["keeps", object("s3.services.k8s.aws", "Bucket")],
  ["destroys", annotated("s3.services.k8s.aws", "services.k8s.aws/deletion-policy", "delete")],
  ["keeps", annotated("storage.azure.com", "serviceoperator.azure.com/reconcile-policy", "skip")],
  ["destroys", annotated("storage.azure.com", "serviceoperator.azure.com/reconcile-policy", "detach")],
  ["keeps", crossplane({ deletionPolicy: "Orphan", managementPolicies: ["*"] })],
  ["destroys", crossplane({ deletionPolicy: "Orphan", managementPolicies: ["Observe", "Delete"] })],
  ["destroys", flux({ prune: false, deletionPolicy: "Delete" })],
  ["keeps", flux({ prune: true, suspend: true })],
])("reads the effective deletion policy (%#): %s", async (effect, live) => {
  expect((await takeNotes(live, cluster)).deletion.effect).toBe(effect);
});

it.each([
  [
    "the Flux HelmRelease ops/web",
    {
      labels: { "helm.toolkit.fluxcd.io/name": "web", "helm.toolkit.fluxcd.io/namespace": "ops" },
      annotations: { "meta.helm.sh/release-name": "web" },
    },
  ],
  [
    "the Argo CD Application shop",
    { annotations: { "argocd.argoproj.io/tracking-id": "shop:apps/Deployment:shop/a" } },
  ],
  [undefined, { labels: { "app.kubernetes.io/instance": "shop" } }],
])("finds the manager: %s", async (manager, metadata) => {
  expect((await takeNotes(object("apps", "Deployment", metadata), cluster)).managedBy).toBe(manager);
});

it.each([
  ["1000", "1k"],
  ["1.5", "1500m"],
  ["2000m", "2"],
  ["1.5Gi", "1536Mi"],
  ["2048Mi", "2Gi"],
  ["0", "0"],
])("writes %s as the API server does", (text, canonical) => {
  expect(formatQuantity(parseQuantity(text))).toBe(canonical);
});

it("suggests a name only for a clear slip", () => {
  expect(likelyMeant("wbe", ["web", "api"])).toBe("web");
  expect(likelyMeant("db-1", ["db-2"])).toBeUndefined();
  expect(likelyMeant("wab", ["web", "wib"])).toBeUndefined();
});
