import { expect, test } from "@playwright/test";
import { lab, labSkipReason } from "../support/lab";
import { type NumberedPod, startNumberedPods } from "../support/numbered-pods";
import { type FaultyProxy, startProxy } from "../support/proxy";
import { type Retrace, startRetrace } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

let scene: Awaited<ReturnType<typeof startNumberedPods<"steady">>>;
let pod: NumberedPod;
let proxy: FaultyProxy;
let retrace: Retrace;

const serve = (dataDir?: string) =>
  startRetrace(["--kubeconfig", proxy.kubeconfig, "-n", scene.namespace], { dataDir });

test.beforeAll(async () => {
  [scene, proxy] = await Promise.all([startNumberedPods("faults-network", ["steady"]), startProxy()]);
  pod = scene.pods.steady;
  retrace = await serve();
  await scene.followedBy(retrace);
});

test.afterAll(async () => {
  await Promise.all([retrace?.stop(), scene?.remove()]);
  proxy?.close();
});

async function expectNothingMissed() {
  await pod.writeMore();
  const tally = await pod.tally(retrace);
  console.log(`${test.info().title}: ${tally.written} written, ${tally.lost} lost, ${tally.doubled} doubled`);
  expect(tally).toMatchObject({ lost: 0, doubled: 0, gaps: 0 });
  pod.resume();
}

function warn(name: string, count: number) {
  const { namespace } = scene;
  return lab.apply({
    apiVersion: "v1",
    kind: "Event",
    metadata: { namespace, name },
    involvedObject: { apiVersion: "apps/v1", kind: "ReplicaSet", namespace, name },
    type: "Warning",
    reason: "FailedCreate",
    message: `Error creating: pods "${name}-x" is forbidden: exceeded quota: ${name}, requested: pods=1, used: pods=0, limited: pods=0`,
    source: { component: "replicaset-controller" },
    lastTimestamp: new Date().toISOString(),
    count,
  });
}

async function expectWarnings(name: string, count: number) {
  const counted = async () =>
    (await retrace.incidents("cause=quota-exceeded")).find(({ culprit }) => culprit.name === name)?.count;
  await expect.poll(counted, { timeout: 150_000, intervals: [250] }).toBe(count);
}

test("half-open sockets", async () => {
  proxy.freeze();
  await warn("asleep", 1);
  await expectNothingMissed();
  await expectWarnings("asleep", 1);
});

test("429 with Retry-After", async () => {
  const relent = proxy.throttle(2);
  const refusals = () =>
    proxy.requests
      .filter(({ url, status }) => status === 429 && /steady\/log.*follow=true/.test(url))
      .map(({ at }) => at);
  await expect.poll(() => refusals().length).toBeGreaterThanOrEqual(2);
  relent();
  const [first, second] = refusals();
  expect(second - first).toBeGreaterThanOrEqual(2000);
  await expectNothingMissed();
});

test("a token that expires in mid-stream", async () => {
  const signIn = proxy.expireToken();
  await expect
    .poll(() => pod.sources(retrace))
    .toMatchObject([
      { state: "retrying", detail: expect.stringMatching(/credentials for "proxied" .*; sign in again/) },
    ]);
  signIn();
  await expectNothingMissed();
});

test("410 on a watch, and then SIGKILL", async () => {
  const lists = () => proxy.requests.filter(({ url }) => /\/events\?/.test(url) && !url.includes("watch=true")).length;
  await warn("relisted", 5);
  await expectWarnings("relisted", 5);

  const before = lists();
  proxy.expireWatches();
  await expect.poll(lists).toBeGreaterThan(before);
  await warn("relisted", 7);
  await expectWarnings("relisted", 7);

  await retrace.stop("SIGKILL");
  retrace = await serve(retrace.dataDir);
  await warn("later", 1);
  await expectWarnings("later", 1);
  await expectWarnings("relisted", 7);
  await expectNothingMissed();
});
