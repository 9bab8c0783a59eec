import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { expect, test } from "@playwright/test";
import { parse, stringify } from "yaml";
import { lab, labSkipReason } from "../support/lab";
import { startNumberedPods } from "../support/numbered-pods";
import { runRetrace, startRetrace, temporaryFolder } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

function kubeconfigWith({ cluster = {}, user = undefined as object | undefined }) {
  const config = parse(readFileSync(lab.kubeconfig, "utf8"));
  Object.assign(config.clusters[0].cluster, cluster);
  if (user) config.users[0].user = user;
  const path = join(temporaryFolder(), "kubeconfig");
  writeFileSync(path, stringify(config));
  return path;
}

/** Retrace still serves, and says what is wrong on the page and in the terminal. */
async function expectProblem(kubeconfig: string, sentence: RegExp) {
  const retrace = await startRetrace(["--kubeconfig", kubeconfig]);
  try {
    await expect
      .poll(async () => (await retrace.get("/api/v1/status")).problems)
      .toEqual([expect.stringMatching(sentence)]);
    const [problem] = (await retrace.get("/api/v1/status")).problems;
    await expect.poll(retrace.output).toContain(problem);
    expect(retrace.output()).not.toMatch(/^\s+at /m);
  } finally {
    await retrace.stop();
  }
}

test("expired credentials", async () => {
  const expired = await lab.shell(`cd "$RETRACE_LAB_DIR"
    openssl req -new -key admin.key -subj /CN=admin | openssl x509 -req -CA ca.crt -CAkey ca.key -set_serial 1 -days 0 | base64 -w0`);
  const user = { "client-certificate-data": expired, "client-key": join(lab.dir, "admin.key") };
  await expectProblem(kubeconfigWith({ user }), /^The credentials for "lab" expired at \S+; sign in again/);
});

test("an unreachable server", async () => {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const server = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  await once(listener.close(), "close");
  await expectProblem(kubeconfigWith({ cluster: { server } }), /^The API server at \S+ refused the connection; check/);
});

test("a certificate authority that is not the cluster's", async () => {
  const cluster = { "certificate-authority-data": Buffer.from(rootCertificates[0]).toString("base64") };
  await expectProblem(kubeconfigWith({ cluster }), /certificate authority did not sign; fetch the kubeconfig again\.$/);
});

test("an unknown context", async () => {
  const args = [
    "--kubeconfig",
    lab.kubeconfig,
    "--context",
    "prod",
    "--no-open",
    "--port",
    "0",
    "--data-dir",
    temporaryFolder(),
  ];
  const { status, stderr } = await runRetrace(args);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^[^\n]*The context "prod" is not in \S+; pass --context with one of: lab\.\n$/);
});

test("someone who may read one namespace gets that one, and is told what is hidden", async () => {
  const [mine, theirs] = await Promise.all(
    ["faults-mine", "faults-theirs"].map((name) => startNumberedPods(name, ["steady"])),
  );
  const { namespace } = mine;
  await lab.kubectl([
    "-n",
    namespace,
    "create",
    "rolebinding",
    "view",
    "--clusterrole=view",
    `--serviceaccount=${namespace}:numbered`,
  ]);
  const kubeconfig = await lab.kubeconfigFor(`${namespace}/numbered`);
  await lab.kubectl(["--kubeconfig", kubeconfig, "config", "set-context", "--current", `--namespace=${namespace}`]);
  const retrace = await startRetrace(["--kubeconfig", kubeconfig]);
  try {
    await Promise.all([mine.followedBy(retrace), theirs.pods.steady.writeMore()]);
    expect(await mine.pods.steady.tally(retrace)).toMatchObject({ lost: 0, doubled: 0 });
    expect(await theirs.pods.steady.sources(retrace)).toEqual([]);
    const { sources } = await retrace.get("/api/v1/sources");
    const watchOf = (kind: string) => sources.find(({ name }) => name === `${kind} (to find controllers)`);
    expect(watchOf("pods")).toMatchObject({
      state: "streaming",
      detail: expect.stringContaining(`outside ${namespace} are hidden`),
    });
    expect(watchOf("leases.coordination.k8s.io")).toMatchObject({ state: "forbidden" });
  } finally {
    await Promise.all([retrace.stop(), mine.remove(), theirs.remove()]);
  }
});
