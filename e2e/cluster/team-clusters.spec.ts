import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { lab, labSkipReason } from "../support/lab";
import { binding, object } from "../support/manifests";
import { runRetrace, startRetrace, temporaryFolder } from "../support/retrace";
import { clientOf, createTenants } from "../support/tenants";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const PATIENCE = { timeout: 90_000 };

const cleanUps: (() => unknown)[] = [];
test.afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/**
 * `silent` accepts connections and says nothing. `twin` is the lab under another address, for an account that cannot
 * read kube-system's UID, so Retrace takes it for a second cluster: one where every name has the same rights.
 */
async function kubeconfigWithTwin(namespace: string): Promise<string> {
  const silent = createServer((socket) => socket.on("error", () => {}).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const account = `${namespace}/twin`;
  await lab.apply([
    object("v1", "ServiceAccount", account),
    binding(account, "view", account),
    binding(`${namespace}-twin`, "system:auth-delegator", account),
  ]);
  cleanUps.push(
    () => silent.close(),
    () => lab.kubectl(["delete", "clusterrolebinding", `${namespace}-twin`]),
  );
  const token = (await lab.kubectl(["-n", namespace, "create", "token", "twin"])).trim();
  const config = JSON.parse(await lab.kubectl(["config", "view", "--raw", "-o", "json"]));
  const ports = { twin: lab.port, silent: (silent.address() as AddressInfo).port };
  config.users.push({ name: "twin", user: { token } });
  for (const [name, port] of Object.entries(ports)) {
    config.clusters.push({ name, cluster: { ...config.clusters[0].cluster, server: `https://localhost:${port}` } });
    config.contexts.push({ name, context: { cluster: name, user: "twin" } });
  }
  const path = join(temporaryFolder(), "kubeconfig");
  writeFileSync(path, JSON.stringify(config));
  return path;
}

test("clusters are linked and reviewed each by itself, a token counts in one, and a silent one stalls none", async () => {
  const tenants = await createTenants();
  cleanUps.push(tenants.remove);
  const retrace = await startRetrace([
    ...["--kubeconfig", await kubeconfigWithTwin(tenants.alpha), "-n", tenants.alpha],
    ...["--context", "silent", "--context", "lab", "--context", "twin"],
    ...["--trusted-proxy", "127.0.0.1", "--proxy-username-prefix", "sso:"],
  ]);
  cleanUps.push(retrace.stop);
  const frozen = "cause=admission-denied";
  const clustersOf = (incidents: { cluster: { name: string } }[]) =>
    incidents.map(({ cluster }) => cluster.name).sort();

  const alice = clientOf(retrace.url, { "x-forwarded-user": "alice" });
  await expect.poll(async () => clustersOf(await alice.incidents(frozen)), PATIENCE).toEqual(["lab", "twin"]);
  const [{ id }] = await alice.incidents(`${frozen}&cluster=lab`);
  const twins = async (client: typeof alice) =>
    clustersOf((await client.get(`/incidents/${id}`)).related.filter(({ relation }) => relation === "other-cluster"));
  expect(await twins(alice)).toEqual(["twin"]);

  const authorization = `Bearer ${(await lab.kubectl(["-n", tenants.alpha, "create", "token", "robot"])).trim()}`;
  const [inLab, inTwin] = ["lab", "twin"].map((name) =>
    clientOf(retrace.url, { authorization, "retrace-cluster": name }),
  );
  expect(clustersOf(await inLab.incidents(frozen))).toEqual(["lab"]);
  expect(clustersOf(await inTwin.incidents(frozen))).toEqual(["twin"]);
  expect(await twins(inLab)).toEqual([]);
  expect((await inTwin.send("GET", `/api/v1/incidents/${id}`)).status).toBe(404);
  expect((await inTwin.get("/status")).clusters).toMatchObject([{ name: "twin" }]);

  const why = (cluster: string) =>
    runRetrace(
      ["why", "deployment/alpha-web", "-n", tenants.alpha, "--url", retrace.url, "--cluster", cluster, "--json"],
      {
        env: { RETRACE_TOKEN: authorization.replace("Bearer ", "") },
      },
    );
  const [third, unknown] = await Promise.all([why("twin"), why("elsewhere")]);
  expect(clustersOf(JSON.parse(third.stdout).incidents)).toEqual(["twin"]);
  expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining("check that it is from elsewhere") });
});
