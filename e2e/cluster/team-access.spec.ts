import { writeFileSync } from "node:fs";
import { get as httpGet } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { freePort } from "../support/free-port";
import { lab, labSkipReason } from "../support/lab";
import { denial, reconcilerError } from "../support/log-lines";
import { type Retrace, startRetrace, temporaryFolder } from "../support/retrace";
import { type Client, clientOf, createTenants, type Team, type Tenants } from "../support/tenants";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);
test.describe.configure({ mode: "serial" });

const PROXY = [
  ...["--trusted-proxy", "127.0.0.1", "--proxy-groups-header", "X-Forwarded-Groups"],
  ...["--proxy-username-prefix", "sso:", "--proxy-groups-prefix", "sso:", "--admin-user", "sso:root"],
];
const PATIENCE = { timeout: 90_000 };
const CONTROLLER = "namespace=kube-system&name=kube-controller-manager";

let tenants: Tenants;
let retrace: Retrace;
let root: Client;
let alice: Client;
let bob: Client;
/** The incident that spans both namespaces, and each team's own. */
const ids = { shared: "", alpha: "", bravo: "" };

function as(user: string, groups = ""): Client {
  return clientOf(retrace.url, { "x-forwarded-user": user, "x-forwarded-groups": groups });
}

/** The lab, and after it a context whose server is not there. */
async function kubeconfigWithDeadContext(): Promise<string> {
  const config = JSON.parse(await lab.kubectl(["config", "view", "--raw", "-o", "json"]));
  config.clusters.push({ name: "dead", cluster: { server: `https://127.0.0.1:${await freePort()}` } });
  config.contexts.push({ name: "dead", context: { cluster: "dead" } });
  const path = join(temporaryFolder(), "kubeconfig");
  writeFileSync(path, JSON.stringify(config));
  return path;
}

test.beforeAll(async () => {
  test.setTimeout(240_000);
  tenants = await createTenants();
  const contexts = ["--kubeconfig", await kubeconfigWithDeadContext(), "--context", "lab", "--context", "dead"];
  retrace = await startRetrace([...tenants.flags, ...contexts, ...PROXY]);
  [root, alice, bob] = [as("root"), as("alice"), as("bob", "others, shippers")];
  await expect(async () => {
    const [shared] = await root.incidents("cause=admission-denied");
    expect(shared.resourceCount).toBe(2);
    expect(shared.checks).not.toEqual([]);
    const { failures } = await root.get(`/incidents/${shared.id}/failures`);
    expect(new Set(failures.map(({ witness, resource }) => `${witness} ${resource.namespace}`))).toContain(
      `log ${tenants.alpha}`,
    );
    ids.shared = shared.id;
    for (const team of ["alpha", "bravo"] as const) {
      const [own] = await root.incidents(`cause=dependency-missing&namespace=${tenants[team]}`);
      expect(own.checks).not.toEqual([]);
      ids[team] = own.id;
    }
  }).toPass(PATIENCE);
});

test.afterAll(async () => {
  await Promise.all([retrace?.stop(), tenants?.remove()]);
});

type Attempt = [status: number, path: string, body?: string | object];

/** What a member of one team tries on each route: their own things, the shared incident, and the other team's. */
function attempts(own: Team, other: Team, snapshots: Record<string, string>, note: string): Record<string, Attempt[]> {
  const each = (suffix: string, body?: object, shared = 200, mine = 200): Attempt[] => [
    [mine, `/incidents/${ids[own]}${suffix}`, body],
    [shared, `/incidents/${ids.shared}${suffix}`, body],
    [404, `/incidents/${ids[other]}${suffix}`, body],
  ];
  const open = (...paths: string[]): Attempt[] => paths.map((path) => [200, path]);
  const mine = `Deployment/${tenants[own]}/${own}-web`;
  const theirs = `Deployment/${tenants[other]}/${other}-web`;
  return {
    "GET /incidents": open(
      "/incidents",
      `/incidents?q=${other}`,
      `/incidents?resource=${theirs}`,
      "/incidents?cluster=files",
    ),
    "GET /overview": open("/overview", `/overview?namespace=${tenants[other]}`),
    "GET /groups": open("/groups?by=cause", "/groups?by=resource", "/groups?by=controller"),
    "POST /incidents/{id}/notes": each("/notes", { text: `${own} is on it` }),
    "PATCH /notes/{id}": [[404, `/notes/${note}`, { text: "mine now" }]],
    "DELETE /notes/{id}": [[404, `/notes/${note}`]],
    "PUT /incidents/{id}/mute": each("/mute", {}, 403),
    "DELETE /incidents/{id}/mute": each("/mute", undefined, 403, 204),
    "GET /incidents/{id}": each(""),
    "GET /incidents/{id}/resources": each("/resources"),
    "GET /incidents/{id}/timeline": each("/timeline"),
    "GET /incidents/{id}/failures": [...each("/failures"), ...each(`/failures?resource=${theirs}`)],
    "GET /incidents/{id}/export": ["html", "markdown", "json", "json&mask=true"].flatMap((format) =>
      each(`/export?format=${format}`),
    ),
    "POST /incidents/{id}/snapshots": each("/snapshots", {}),
    "GET /incidents/{id}/snapshots": each("/snapshots"),
    "GET /snapshots": open("/snapshots"),
    "GET /snapshots/{id}": [
      ...open(`/snapshots/${snapshots[own]}`, `/snapshots/${snapshots.shared}`),
      [404, `/snapshots/${snapshots[other]}`],
      [404, `/snapshots/${snapshots.masked}`],
    ],
    "DELETE /snapshots/{id}": [
      [404, `/snapshots/${snapshots[other]}`],
      [403, `/snapshots/${snapshots.shared}`],
    ],
    "GET /status": open("/status"),
    "GET /sources": open("/sources"),
    "GET /causes": open("/causes"),
    "GET /resource": [
      [200, `/resource?resource=${mine}`],
      [404, `/resource?resource=${theirs}`],
    ],
    "GET /trace": open(`/trace?resource=${mine}`, `/trace?resource=Namespace//${tenants[own]}`),
    "GET /objects": open("/objects?name=web", "/objects?kind=pod", `/objects?namespace=${tenants[other]}`),
    "GET /attempts": [...open(`/attempts?resource=${mine}`), [404, `/attempts?resource=${theirs}`]],
    "GET /attempt": [[404, `/attempt?resource=${theirs}&key=any`]],
    "GET /report": open("/report", "/report?format=html", "/report?format=markdown"),
    "GET /run": open("/run"),
    "GET /incidents/{id}/source": each("/source"),
    "GET /controllers": open("/controllers"),
    "GET /controller": [[404, `/controller?${CONTROLLER}`]],
    "GET /logs": [[403, `/logs?${CONTROLLER}`]],
    "GET /events": open("/events"),
    "POST /imports": [[403, "/imports", "a line"]],
    "GET /imports": open("/imports"),
    "DELETE /imports/{id}": [[403, "/imports/any"]],
    "POST /demo": [[403, "/demo"]],
    "DELETE /clusters/{id}": [[403, "/clusters/files"]],
  };
}

test("no route shows either team a word of the other's, or of an imported file", async () => {
  const line = reconcilerError(denial("create", "pods", "charlie"), { namespace: "charlie" });
  await root.json("POST", "/imports?name=charlie.log", line);
  expect(await root.incidents("cluster=files")).toHaveLength(1);
  const note = await root.json("POST", `/incidents/${ids.shared}/notes`, { text: "alpha and bravo are both frozen" });
  await root.json("PUT", `/incidents/${ids.shared}/mute`, { for: "1h" });
  const snapshot = async (id: string, mask = false) =>
    (await root.json("POST", `/incidents/${id}/snapshots`, { mask })).id;
  const snapshots = {
    shared: await snapshot(ids.shared),
    masked: await snapshot(ids.shared, true),
    alpha: await snapshot(ids.alpha),
    bravo: await snapshot(ids.bravo),
  };
  const { paths } = await root.get("/openapi.json");
  const routes = Object.entries<object>(paths)
    .filter(([path]) => path.startsWith("/api/v1/"))
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.slice("/api/v1".length)}`),
    );
  const stranger = clientOf(retrace.url, {});

  for (const [client, own, other] of [
    [alice, "alpha", "bravo"],
    [bob, "bravo", "alpha"],
  ] as const) {
    const tried = attempts(own, other, snapshots, note.id);
    // A new route fails here until it is tried too. The stream has a test of its own.
    expect([...Object.keys(tried), "GET /stream"].sort()).toEqual(routes.sort());
    const hidden = new RegExp(`${other}|${ids[other]}|charlie|kube-controller-manager-localhost`);
    for (const [route, list] of Object.entries(tried)) {
      const [method = ""] = route.split(" ");
      for (const [status, path, body] of list) {
        const answer = await client.send(method, `/api/v1${path}`, body);
        expect.soft(answer.status, `${own}: ${method} ${path}`).toBe(status);
        // A refusal repeats what was asked for.
        if (status === 200) expect.soft(answer.text, `${own}: ${method} ${path}`).not.toMatch(hidden);
        expect.soft((await stranger.send(method, `/api/v1${path}`, body)).status).toBe(401);
      }
    }
    for (const path of ["/", `/incidents/${ids.shared}`, `/snapshots/${snapshots.shared}`]) {
      const page = await client.send("GET", path);
      expect.soft(page.text, path).toContain(tenants[own]);
      expect.soft(page.text, path).not.toMatch(hidden);
    }
    expect((await client.send("GET", `/incidents/${ids[other]}`)).status).toBe(404);
  }
});

test("counts, facets, search and metrics cover the visible resources only", async () => {
  const { mute, count, resources, resourceCount, history, checks } = await alice.get(`/incidents/${ids.shared}`);
  expect(resources).toMatchObject([{ namespace: tenants.alpha, count }]);
  expect(resourceCount).toBe(1);
  const whole = await root.get(`/incidents/${ids.shared}`);
  expect(mute.baseline.resourceCount).toBeLessThan(whole.mute.baseline.resourceCount);
  expect(checks).toMatchObject([{ title: "The live checks are hidden" }]);
  expect(history.flatMap(({ type, detail }) => (type === "note" ? detail : []))).toEqual(["alpha is on it"]);
  expect(whole.history.filter(({ type }) => type === "note")).toHaveLength(3);

  expect((await alice.get("/overview")).facets.namespace.map(({ value }) => value)).toEqual([tenants.alpha]);
  expect(await alice.incidents("q=bravo")).toEqual([]);
  expect((await alice.get("/events")).lines).not.toEqual([]);
  const metric = /^retrace_incidents\{.*cause="dependency-missing".*\} ([1-9]\d*)$/m;
  const counted = async (client: Client) => metric.exec((await client.send("GET", "/metrics")).text)?.[1];
  expect([await counted(root), await counted(alice), await counted(as("nobody"))]).toEqual(["2", "1", undefined]);
  expect(await as("nobody").incidents()).toEqual([]);
});

test("live checks are shown to those who could have made them", async () => {
  const { checks } = await alice.get(`/incidents/${ids.alpha}`);
  expect(checks).toContainEqual(expect.objectContaining({ result: "confirmed" }));
});

test("raw log lines need pods/log on the controller, in snapshots too", async () => {
  const oncall = as("alice", "oncall");
  const { id } = await root.json("POST", `/incidents/${ids.alpha}/snapshots`, {});
  for (const path of [`/incidents/${ids.alpha}/failures`, `/snapshots/${id}`]) {
    const lines = async (client: Client) =>
      (await client.get(path)).failures.flatMap(({ witness, raw }) => (witness === "log" ? [raw] : []));
    expect(new Set(await lines(alice))).toEqual(new Set([null]));
    expect((await lines(oncall))[0]).toContain("alpha-account");
  }
  expect((await oncall.get(`/logs?${CONTROLLER}`)).lines).not.toEqual([]);
});

test("each is listed the snapshots that they may open, and may revoke only their own or one that they see whole", async () => {
  const hers = await alice.json("POST", `/incidents/${ids.shared}/snapshots`, { mask: true });
  const listedFor = async (client: Client) => (await client.get("/snapshots")).snapshots;
  const all = await listedFor(root);
  for (const [client, name] of [
    [alice, "sso:alice"],
    [bob, "sso:bob"],
  ] as const) {
    const listed = await listedFor(client);
    for (const { id, createdBy, incidentId } of all) {
      const row = listed.find((snapshot) => snapshot.id === id);
      expect((await client.send("GET", `/api/v1/snapshots/${id}`)).status).toBe(row ? 200 : 404);
      if (row) expect(row.mayRevoke).toBe(createdBy === name || incidentId !== ids.shared);
    }
    expect(listed.length).toBeLessThan(all.length);
    expect(listed.map(({ createdBy }) => createdBy)).toEqual(expect.arrayContaining([name, "sso:root"]));
  }
  const revoke = async (client: Client) => (await client.send("DELETE", `/api/v1/snapshots/${hers.id}`)).status;
  expect([await revoke(bob), await revoke(alice)]).toEqual([404, 204]);
});

test("a stream names only the incidents that its viewer may see", async () => {
  const [hers, his] = await Promise.all([alice.listen(), bob.listen()]);
  const scale = (team: Team) =>
    lab.kubectl(["-n", tenants[team], "scale", `deployment/${team}-worker`, "--replicas=2"]);
  await scale("bravo");
  await expect.poll(his.text, PATIENCE).toContain(ids.bravo);
  await scale("alpha");
  await expect.poll(hers.text, PATIENCE).toContain(ids.alpha);
  expect(hers.text()).not.toContain(ids.bravo);
  expect(his.text()).not.toContain(ids.alpha);
  hers.close();
  his.close();
});

test("a dead context is a problem for administrators to read, and holds up nobody", async () => {
  expect((await root.get("/status")).problems).toContainEqual(expect.stringContaining("Access reviews in dead fail"));
  expect((await alice.get("/status")).problems).toEqual([expect.stringContaining("administrators")]);
});

test("a Kubernetes token sees what its account may, in the cluster that vouches for it", async () => {
  const token = (await lab.kubectl(["-n", tenants.alpha, "create", "token", "robot"])).trim();
  const bearing = (token: string, more = {}) => clientOf(retrace.url, { authorization: `Bearer ${token}`, ...more });
  const seen = (await bearing(token).incidents()).map(({ id }) => id);
  expect(seen).toEqual(expect.arrayContaining([ids.shared, ids.alpha]));
  expect(seen).not.toContain(ids.bravo);
  const statusOf = async (client: Client) => (await client.send("GET", "/metrics")).status;
  expect(await statusOf(bearing(token, { "retrace-cluster": "lab" }))).toBe(200);
  expect(await statusOf(bearing(token, { "retrace-cluster": "dead" }))).toBe(503);
  expect(await statusOf(bearing(`${token}x`))).toBe(401);
});

test("behind a proxy, a tab that another one signs out goes back to its page while the proxy still names a user", async () => {
  const path = "/auth/signed-out?next=%2Fsources";
  expect((await as("nobody").send("GET", path)).location).toBe("/sources");
  expect((await clientOf(retrace.url, {}).send("GET", path)).status).toBe(401);
});

test("identity headers count only from the proxy's address, and never for a system: name", async () => {
  const headers = { "x-forwarded-user": "root", "x-forwarded-for": "127.0.0.1", "x-retrace-ticket": "0" };
  const fromElsewhere = (path: string) =>
    new Promise((resolve, reject) => {
      const options = { headers, localAddress: "127.0.0.2" };
      httpGet(retrace.url + path, options, (response) => resolve(response.resume().statusCode)).on("error", reject);
    });
  const paths = ["/api/v1/incidents", "/metrics", "/", "/auth/login", "/api/health"];
  expect(await Promise.all(paths.map(fromElsewhere))).toEqual([401, 401, 302, 401, 200]);
  expect((await clientOf(retrace.url, {}).send("GET", "/sources?a=b")).location).toBe(
    "/auth/login?next=%2Fsources%3Fa%3Db",
  );
  expect(await as("nobody", "system:masters").incidents()).toEqual([]);
});
