import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { lab, labSkipReason } from "../support/lab";
import { type NumberedPod, startNumberedPods } from "../support/numbered-pods";
import { type Retrace, ROOT, startRetrace } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const cleanUps: (() => Promise<unknown>)[] = [];
test.afterEach(async () => {
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
});

async function serve(namespace: string, dataDir?: string) {
  const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "-n", namespace], { dataDir });
  cleanUps.push(() => retrace.stop());
  return retrace;
}

async function scene<Name extends string>(prefix: string, names: Name[]) {
  const started = await startNumberedPods(prefix, names);
  cleanUps.push(started.remove);
  return started;
}

/** Nothing is ever doubled. Only pods in `mayLose` had lines taken out of the cluster's reach, and a gap must cover those. */
async function expectEachLineOnce(title: string, retrace: Retrace, pods: NumberedPod[], mayLose: NumberedPod[] = []) {
  const tallies = await Promise.all(pods.map((pod) => pod.tally(retrace)));
  for (const [index, pod] of pods.entries()) {
    const tally = tallies[index];
    console.log(
      `${title}, ${pod.name}: ${tally.written} written, ${tally.lost} lost, ${tally.doubled} doubled, ${tally.gaps} gaps`,
    );
    expect.soft(tally, pod.name).toMatchObject({ doubled: 0, lostButServed: 0, lostOutsideGaps: 0 });
    if (!mayLose.includes(pod)) expect.soft(tally.lost, pod.name).toBe(0);
    if (pod.name === "steady") expect.soft(tally.gaps, pod.name).toBe(0);
  }
}

/** The API server comes back by itself, so it is killed as often as it takes. */
async function withApiServerDown(work: () => Promise<unknown>) {
  const kill = `'${join(ROOT, "e2e/lab/cluster")}' kill-api-server "$RETRACE_LAB_DIR"`;
  await lab.shell(kill);
  const done = work().then(() => true);
  try {
    while (!(await Promise.race([done, sleep(1000, false)]))) await lab.shell(`${kill} || true`);
  } finally {
    await expect(() => lab.kubectl(["get", "--raw", "/readyz"])).toPass({ timeout: 120_000, intervals: [500] });
  }
}

test("crash loops, rotations and replaced pods, singly and in pairs, lose and double nothing", async () => {
  const { namespace, pods, all, followedBy } = await scene("faults", [
    "steady",
    "crashes",
    "rotates",
    "replaced",
    "rotates-crashes",
    "crashes-replaced",
    "rotates-replaced",
  ]);
  const retrace = await serve(namespace);
  await followedBy(retrace);

  const inTurn = async (pod: NumberedPod, ...faults: ("crash" | "rotate" | "replace")[]) => {
    for (const fault of faults) await pod[fault]();
  };
  await Promise.all([
    inTurn(pods.crashes, "crash", "crash"),
    inTurn(pods.rotates, "rotate"),
    inTurn(pods.replaced, "replace"),
    inTurn(pods["rotates-crashes"], "rotate", "crash"),
    inTurn(pods["crashes-replaced"], "crash", "replace"),
    inTurn(pods["rotates-replaced"], "rotate", "replace"),
  ]);
  await expectEachLineOnce("Connected", retrace, all);
});

test("after SIGKILL, all that the cluster still serves is counted once, and the rest is a gap", async ({ page }) => {
  const { namespace, pods, all, followedBy } = await scene("faults-kill", ["steady", "crashes", "rotates", "replaced"]);
  const first = await serve(namespace);
  await followedBy(first);

  await first.stop("SIGKILL");
  await Promise.all([pods.crashes.crash(), pods.rotates.rotate(), pods.replaced.replace()]);
  const second = await serve(namespace, first.dataDir);
  // Once more, in the middle of catching up, and with the gap of the pod that has gone already on show.
  await expect.poll(async () => (await pods.steady.sources(second))[0]?.state, { intervals: [50] }).toBe("streaming");
  await expect
    .poll(async () => (await pods.replaced.sources(second)).flatMap(({ gaps }) => gaps), { intervals: [50] })
    .not.toEqual([]);
  await second.stop("SIGKILL");
  const third = await serve(namespace, first.dataDir);
  await expectEachLineOnce("Retrace killed", third, all, [pods.rotates, pods.replaced]);

  const incidents = await third.incidents(`cause=forbidden&namespace=${namespace}`);
  await page.goto(`${third.url}/incidents/${incidents.find(({ culprit }) => culprit.name === "rotates").id}`);
  await expect(page.getByTestId("tracks").locator(".hatched").first()).toBeVisible();
});

test("so it is when the API server is killed, with or without Retrace", async () => {
  const { namespace, pods, all, followedBy } = await scene("faults-api", ["steady", "crashes", "rotates", "replaced"]);
  const [survivor, victim] = await Promise.all([serve(namespace), serve(namespace)]);
  await Promise.all([followedBy(survivor), followedBy(victim)]);

  await pods.replaced.delete({ wait: false });
  let revived = victim;
  await withApiServerDown(async () => {
    await victim.stop("SIGKILL");
    await Promise.all([pods.crashes.crash(), pods.rotates.rotate()]);
    await expect.poll(() => pods.steady.sources(survivor)).toMatchObject([{ state: "retrying" }]);
    revived = await serve(namespace, victim.dataDir);
  });
  await pods.replaced.replace();

  const mayLose = [pods.rotates, pods.replaced];
  await expectEachLineOnce("API server killed", survivor, all, mayLose);
  await expectEachLineOnce("Both killed", revived, all, mayLose);

  // The outage costs the controller manager its Lease, and the next tests need it back.
  await lab.kubectl(["-n", namespace, "delete", "serviceaccount", "default", "--ignore-not-found"]);
  await expect(() => lab.kubectl(["-n", namespace, "get", "serviceaccount", "default"])).toPass({ timeout: 120_000 });
});
