import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { denial } from "@/e2e/support/log-lines";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { FAILED_AT, failure, fixesOf, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { diagnose, fixesFor } from "../diagnose";

const subject = "system:serviceaccount:ops:scaler";
const base = incidentOf(
  failure(`pods is forbidden: User "${subject}" cannot get resource "pods" in API group "" at the cluster scope`),
);
const fixes = (...permissions) =>
  fixesFor(
    { ...base, permissions: permissions.map((one) => ({ subject, ...one })) },
    { status: "failing", severity: "warning" },
  );
const objects = (...permissions) =>
  parseAllDocuments(fixes(...permissions)[0].manifest).map((document) => document.toJS());

it("pairs list with watch, and leaves out what a cluster-wide rule covers", () => {
  const pods = { group: "", resource: "pods" };
  expect(
    objects(
      { ...pods, verb: "list" },
      { ...pods, verb: "watch", namespace: "shop" },
      { ...pods, verb: "create", namespace: "shop" },
    ),
  ).toMatchObject([
    { kind: "ClusterRole", rules: [{ verbs: ["list", "watch"] }] },
    { kind: "ClusterRoleBinding" },
    { kind: "Role", metadata: { namespace: "shop" }, rules: [{ verbs: ["create"] }] },
    { kind: "RoleBinding", roleRef: { kind: "Role" } },
  ]);
});

it.each([
  ["deployments/scale", "apps", "deployments/scale"],
  ["ingresses", "networking.k8s.io", "ingresses"],
  ["endpoints", "", "endpoints"],
  ["sites.web.example.io/status", "web.example.io", "sites/status"],
])("resolves the group of %s with no cluster", (resource, group, plain) => {
  expect(objects({ verb: "get", resource })[0].rules).toEqual([
    { apiGroups: [group], resources: [plain], verbs: ["get"] },
  ]);
});

it("names objects after their content, so that a later fix replaces no earlier one", () => {
  const nameFor = (verb) => objects({ verb, resource: "pods" })[0].metadata.name;
  expect(nameFor("get")).toBe(nameFor("get"));
  expect(nameFor("get")).not.toBe(nameFor("patch"));
});

it.each([
  ["get", "secrets"],
  ["escalate", "clusterroles"],
  ["bind", "clusterroles"],
  ["impersonate", "serviceaccounts"],
])("cautions against granting %s on %s", (verb, resource) => {
  expect(fixes({ verb, resource })[0].risk).toBe("caution");
  expect(fixes({ verb: "get", resource: "pods" })[0].risk).toBe("safe");
});

it.each([
  { verb: "*", resource: "pods" },
  { verb: "get", resource: "widgets" },
  { verb: "get", resource: "pods", subject: "system:anonymous" },
  { verb: "get", resource: "pods", subject: "system:node:a" },
])("writes no manifest for %j", (permission) => {
  expect(fixes(permission).filter(({ manifest }) => manifest)).toEqual([]);
});

it("grants what a refused Role would hand out only in that Role's namespace", () => {
  const error = `roles.rbac.authorization.k8s.io "editor" is forbidden: user "${subject}" (groups=[]) is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["pods/exec"], Verbs:["create"]}`;
  const [fix] = fixesOf(incidentOf(failure(error, { kind: "Tenant", namespace: "shop", name: "a" })));
  expect(fix.risk).toBe("caution");
  expect(parseAllDocuments(fix.manifest)[0].toJS()).toMatchObject({ kind: "Role", metadata: { namespace: "shop" } });
});

it("gives the author kubebuilder markers", () => {
  expect(fixes({ verb: "list", resource: "pods" }, { verb: "update", resource: "jobs/status" }).at(-1)).toMatchObject({
    audience: "author",
    snippet:
      '// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch\n// +kubebuilder:rbac:groups=batch,resources=jobs/status,verbs=update',
  });
});

it.each([
  ["has gone", []],
  ["is going", [{ name: "old", deletionTimestamp: "2026-03-02T08:00:00Z" }]],
])("neither grants nor waits for a right in a namespace that %s", async (_, others) => {
  const denials = ["old", "shop"].map((namespace) => failure(denial("create", "pods", namespace)));
  const namespaces = [{ name: "shop" }, ...others].map((metadata) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata,
  }));
  const checkedWith = async (allowedIn) => {
    const reviewAccess = async ({ namespace }) => ({ state: "found", value: { allowed: namespace === allowedIn } });
    const record = incidentOf(...denials);
    return { ...record, diagnosis: await diagnose(record, { ...clusterOf(namespaces), reviewAccess }, FAILED_AT + 1) };
  };
  const [{ manifest }] = fixesOf(await checkedWith("none"));
  expect(parseAllDocuments(manifest).map((one) => one.toJS().metadata.namespace)).toEqual(["shop", "shop"]);
  expect((await checkedWith("shop")).diagnosis.checks[0].result).toBe("ruled-out");
});
