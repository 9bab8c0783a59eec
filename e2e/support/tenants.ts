/** Two teams on the lab, each with a namespace, an incident of its own, and a share in one that spans both. */
import { createNamespaces, untilPodsAreRefused } from "./faults";
import { lab } from "./lab";
import { binding, namespace, object, rule, workload } from "./manifests";

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io/v1";

/** Everything of one team has its word in its name, so that a leak is a matter of searching for that word. */
export type Team = "alpha" | "bravo";

function grant(path: string, role: string, kind: "User" | "Group", name: string): object {
  return object(`${RBAC}/v1`, path.includes("/") ? "RoleBinding" : "ClusterRoleBinding", path, {
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [{ apiGroup: RBAC, kind, name }],
  });
}

function refusingPolicy(name: string): object[] {
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
  const matchResources = { namespaceSelector: { matchLabels: { frozen: name } } };
  return [
    object(ADMISSION, "ValidatingAdmissionPolicy", name, {
      spec: { matchConstraints: { resourceRules }, validations: [{ expression: "false", message: "change freeze" }] },
    }),
    object(ADMISSION, "ValidatingAdmissionPolicyBinding", name, {
      spec: { policyName: name, validationActions: ["Deny"], matchResources },
    }),
  ];
}

/**
 * With the prefix `sso:`, alice may view alpha, the group `shippers` bravo, and root everything. The group `oncall`
 * may read kube-system's logs, and the account `robot` in alpha what alice may.
 */
export async function createTenants() {
  const run = `team-${Date.now().toString(36)}`;
  const namespaces = { alpha: `${run}-alpha`, bravo: `${run}-bravo` };
  const teams = Object.entries(namespaces);
  const elsewhere = [
    ...refusingPolicy(run),
    object(`${RBAC}/v1`, "ClusterRole", run, { rules: [rule("", ["pods/log"], ["get"])] }),
    grant(`kube-system/${run}`, run, "Group", "sso:oncall"),
    grant(run, "cluster-admin", "User", "sso:root"),
  ];
  await createNamespaces(
    ...teams.map(([, name]) => namespace(name, { frozen: run })),
    ...elsewhere,
    grant(`${namespaces.alpha}/view`, "view", "User", "sso:alice"),
    grant(`${namespaces.bravo}/view`, "view", "Group", "sso:shippers"),
    object("v1", "ServiceAccount", `${namespaces.alpha}/robot`),
    binding(`${namespaces.alpha}/robot`, "view", `${namespaces.alpha}/robot`),
  );
  await Promise.all(teams.map(([, name]) => untilPodsAreRefused(name, "change freeze")));
  await lab.apply(
    teams.flatMap(([team, name]) => [
      workload("Deployment", `${name}/${team}-web`),
      // A missing account is refused before the policy is asked.
      workload("Deployment", `${name}/${team}-worker`, { pod: { serviceAccountName: `${team}-account` } }),
    ]),
  );
  return {
    ...namespaces,
    flags: ["--kubeconfig", lab.kubeconfig, "-n", namespaces.alpha, "-n", namespaces.bravo],
    async remove() {
      await lab.kubectl(["delete", "namespace", ...Object.values(namespaces), "--wait=false"]);
      await lab.kubectl(["delete", "-f", "-"], elsewhere.map((item) => JSON.stringify(item)).join("\n"));
    },
  };
}

export type Tenants = Awaited<ReturnType<typeof createTenants>>;

/** Calls a Retrace with the headers that say who is asking. */
export function clientOf(url: string, headers: Record<string, string>) {
  async function send(method: string, path: string, body?: string | object) {
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(url + path, { method, headers, body: text, redirect: "manual" });
    return { status: response.status, text: await response.text(), location: response.headers.get("location") };
  }
  async function json(method: string, path: string, body?: string | object) {
    const { status, text } = await send(method, `/api/v1${path}`, body);
    if (status !== 200) throw new Error(`${method} ${path}: ${status} ${text}`);
    return JSON.parse(text);
  }
  return {
    send,
    json,
    get: (path: string) => json("GET", path),
    incidents: async (query = "") => (await json("GET", `/incidents?${query}`)).incidents,
    /** The ids of changed incidents, as they arrive. */
    async listen() {
      const closing = new AbortController();
      const response = await fetch(`${url}/api/v1/stream`, { headers, signal: closing.signal });
      const chunks: Uint8Array[] = [];
      const collect = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
      response.body?.pipeTo(collect).catch(() => {});
      return { text: () => Buffer.concat(chunks).toString(), close: () => closing.abort() };
    },
  };
}

export type Client = ReturnType<typeof clientOf>;
