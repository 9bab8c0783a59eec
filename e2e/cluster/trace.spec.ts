/** The ways to a trace: the command, the palette, the incident's page, and a viewer who may see only a part. */
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { openContract } from "../support/contract";
import { createNamespaces } from "../support/faults";
import { lab, labSkipReason, toStream } from "../support/lab";
import { CONTAINER, definition, job, namespace, object, workload } from "../support/manifests";
import { ingress } from "../support/operators/traefik";
import { type Retrace, runRetrace, startRetrace, temporaryFolder } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const HERE = `trace-${Date.now().toString(36)}`;
const THERE = `${HERE}-vault`;
const PATIENCE = { timeout: 60_000 };
const RBAC = "rbac.authorization.k8s.io";

const kiln = definition("kiln.example.com/v1", "Oven", "ovens");
kiln.spec.names.shortNames = ["ov"];
const outside = [namespace(HERE), namespace(THERE), kiln];
const grant = (role: string) =>
  object(`${RBAC}/v1`, "RoleBinding", `${HERE}/${role}`, {
    roleRef: { apiGroup: RBAC, kind: role === "view" ? "ClusterRole" : "Role", name: role },
    subjects: [{ apiGroup: RBAC, kind: "User", name: "sso:alice" }],
  });

let retrace: Retrace;
const why = (...args: string[]) => runRetrace(["why", ...args, "-n", HERE], { env: { KUBECONFIG: lab.kubeconfig } });

test.beforeAll(async () => {
  await createNamespaces(...outside);
  await lab.kubectl(["wait", "--for=condition=Established", "crd/ovens.kiln.example.com"]);
  const crashing = [{ ...CONTAINER, command: ["sh", "-c", "echo 'fatal: the table ledger_2031 is missing'; exit 3"] }];
  const claim = {
    storageClassName: "marble",
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "1Mi" } },
  };
  await lab.apply([
    object("v1", "PersistentVolumeClaim", `${HERE}/data`, { spec: claim }),
    workload("Deployment", `${HERE}/web`, {
      pod: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
    }),
    object("v1", "Service", `${HERE}/web`, { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }),
    ingress(`${HERE}/storefront`, { service: "web" }),
    workload("Deployment", `${THERE}/hidden-ledger`, { pod: { containers: crashing } }),
    object("kiln.example.com/v1", "Oven", `${HERE}/big`, {
      spec: { fuelDeploymentRef: { namespace: THERE, name: "hidden-ledger" } },
    }),
    object(`${RBAC}/v1`, "Role", `${HERE}/ovens`, {
      rules: [{ apiGroups: ["kiln.example.com"], resources: ["ovens"], verbs: ["list"] }],
    }),
    grant("view"),
    grant("ovens"),
  ]);
  retrace = await startRetrace(["serve", "--kubeconfig", lab.kubeconfig, "--since", "1m"]);
});

test.afterAll(async () => {
  await retrace?.stop();
  await lab.kubectl(["delete", "--wait=false", "--ignore-not-found", "-f", "-"], toStream(outside));
});

test("`why` gives one trace from the cluster, from a server and from a dump", async () => {
  const verdict = `Ingress ${HERE}/storefront is held up by StorageClass marble, which does not exist.`;
  await expect(async () =>
    expect((await why("ing/storefront", "--url", retrace.url)).stdout).toContain("has class StorageClass marble"),
  ).toPass(PATIENCE);
  const dump = `${temporaryFolder()}/dump.json`;
  await lab.shell(`kubectl -n ${HERE} get ingress,service,endpointslice,pod,pvc,event -o json >${dump}`);
  const [direct, remote, dumped] = await Promise.all(
    [[], ["--url", retrace.url], ["--from", dump]].map(async (flags) =>
      JSON.parse((await why("ing/storefront", "--json", ...flags)).stdout),
    ),
  );
  expect(direct).toMatchObject({
    version: 1,
    exists: true,
    resource: { kind: "Ingress" },
    trace: { ready: false, verdict },
  });
  expect(remote.trace.verdict).toBe(verdict);
  const { call } = await openContract(retrace.url);
  await call("GET /trace", { query: { resource: `ing/${HERE}/storefront` } });
  expect((await call("GET /objects", { query: { name: "storefront", namespace: HERE } })).objects).toHaveLength(1);
  expect(direct.incidents.map(({ cause }) => cause)).toContain("dependency-missing");
  expect(dumped.trace.blocker.path.slice(0, 4)).toEqual(direct.trace.blocker.path.slice(0, 4));
  expect(dumped.trace.blocker.cause).toBe("dependency-missing");
});

test("a custom kind's short name resolves, and its references are followed to a container's last line", async () => {
  await expect(async () => {
    const { stdout } = await why("ov", "big", "--url", retrace.url);
    expect(stdout.replace(/\s+/g, " ")).toMatch(
      /is probably held up by Pod .* exited with code 3: “fatal: the table ledger_2031 is missing”/,
    );
    expect(stdout).toContain("refers to (inferred) Deployment");
  }).toPass(PATIENCE);
});

test("--wait ends with 0 once it is ready, with 1 at its timeout, and with 1 at once when a Job has given up", async () => {
  const failing = job(`${HERE}/seed`, { containers: [{ ...CONTAINER, command: ["false"] }] });
  failing.spec.backoffLimit = 0;
  const outcomes = Promise.all([
    why("--wait", "deployment/late"),
    why("deployment/web", "--wait=2s"),
    why("job/seed", "--wait=10m"),
  ]);
  await lab.apply([workload("Deployment", `${HERE}/late`), failing]);
  const [late, stuck, failed] = await outcomes;
  expect(late).toMatchObject({ status: 0, stdout: expect.stringContaining(`Deployment ${HERE}/late is ready.`) });
  expect(stuck).toMatchObject({ status: 1, stdout: expect.stringContaining("held up by StorageClass marble") });
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining("exited with code 1") });
  expect(await why("deployment/web", "--wait=0s")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("such as 90s"),
  });
});

test("the palette opens the trace of any object, which a phone and a keyboard can follow to its incident", async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await page.goto(retrace.url);
  await expect(async () => {
    await page.keyboard.press("Control+k");
    await expect(page.getByRole("combobox", { name: "Command palette" })).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.keyboard.type(`ing/storef -n ${HERE}`);
  await expect(page.getByRole("option", { name: `Trace Ingress ${HERE}/storefront` })).toHaveAttribute(
    "aria-selected",
    "true",
  );
  await page.keyboard.press("Enter");

  const trace = page.getByRole("region", { name: "Trace" });
  await expect(trace.getByRole("status")).toContainText("held up by StorageClass marble");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await trace
    .getByRole("button", { name: /^2 objects/ })
    .first()
    .press("Enter");
  await expect(trace).toContainText("runs as ServiceAccount default");

  await trace
    .getByRole("link", { name: /^Incident: .*marble/ })
    .first()
    .press("Enter", PATIENCE);
  await expect(page).toHaveURL(/\/incidents\//);
  await expect(trace.getByRole("status")).toContainText("held up by StorageClass marble");
});

test("a viewer's trace holds nothing of what they may not read", async () => {
  const proxy = ["--trusted-proxy", "127.0.0.1", "--proxy-username-prefix", "sso:"];
  const shared = await startRetrace(["serve", "--kubeconfig", lab.kubeconfig, "--since", "1m", ...proxy]);
  const read = async (user: string, path: string) =>
    (await fetch(`${shared.url}/api/v1${path}`, { headers: { "x-forwarded-user": user } })).json();
  try {
    await expect(async () => {
      const { trace } = await read("alice", `/trace?resource=Oven/${HERE}/big`);
      expect(trace.root.children).toMatchObject([
        { state: "unread", message: "You may not read this in the cluster.", children: [] },
      ]);
      expect(JSON.stringify(trace)).not.toMatch(/ledger_2031|hidden-ledger-|exited/);
    }).toPass(PATIENCE);
    expect((await read("alice", `/trace?resource=Deployment/${HERE}/web`)).trace.blocker.ref.kind).toBe(
      "PersistentVolumeClaim",
    );
    expect((await read("alice", "/objects?name=hidden-ledger")).objects).toEqual([]);
    expect((await read("alice", "/objects?name=storefront")).objects).toHaveLength(1);
    const [there, absent] = await Promise.all(
      ["hidden-ledger", "nothing"].map((name) => read("alice", `/trace?resource=Deployment/${THERE}/${name}`)),
    );
    expect([there.trace.root.state, absent.trace.root.state]).toEqual(["unread", "unread"]);
  } finally {
    await shared.stop();
  }
});
