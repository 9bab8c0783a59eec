/** Real failures on the lab: each is provoked, found, proved, fixed as Retrace says, and seen to recover. */
import { expect } from "@playwright/test";
import { lab, labSkipReason } from "../support/lab";
import { job, namespace, workload } from "../support/manifests";
import { platformTenant, webApp } from "../support/operators/platform";
import { startRetrace } from "../support/retrace";
import { chains } from "./scenarios/chains";
import { churn } from "./scenarios/churn";
import { configConnector } from "./scenarios/config-connector";
import { controllerRuntime } from "./scenarios/controller-runtime";
import { counts } from "./scenarios/counts";
import { crossplane } from "./scenarios/crossplane";
import { describe } from "./scenarios/dashboard";
import { deletions } from "./scenarios/deletions";
import { history } from "./scenarios/history";
import { kopf } from "./scenarios/kopf";
import { leases } from "./scenarios/leases";
import { expectViewerToCope, expectWhyToAgree, onlookers } from "./scenarios/onlookers";
import { operator } from "./scenarios/operator";
import { DENIALS, deny, grant } from "./scenarios/permissions";
import { reconciles } from "./scenarios/reconciles";
import { references } from "./scenarios/references";
import { refusedPods } from "./scenarios/refused-pods";
import { rollouts } from "./scenarios/rollouts";
import { silence } from "./scenarios/silence";
import { play, test } from "./scenarios/stage";
import { stuckPods } from "./scenarios/stuck-pods";
import { followChain } from "./scenarios/tracing";
import { traefik } from "./scenarios/traefik";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

test("a healthy cluster shows nothing above noise", async ({ stage }) => {
  await stage.create(...platformTenant("healthy"));
  await lab.apply([
    workload("Deployment", "healthy/web", { replicas: 2 }),
    workload("StatefulSet", "healthy/db"),
    workload("DaemonSet", "healthy/agent"),
    job("healthy/migrate"),
    webApp("healthy/site", { deployment: "web" }),
  ]);
  await lab.shell(`
    k() { kubectl -n healthy "$@"; }
    k expose deployment/web --port=4212
    k rollout status deployment/web
    k set env deployment/web V=2
    k scale deployment/web --replicas=3
    k rollout status deployment/web
    k wait --for=condition=Complete job/migrate
    k wait --for=condition=Ready webapp/site
    k delete namespace healthy`);

  // Quiet must not be for want of looking.
  await expect.poll(() => stage.dashboard.marksOn("Namespace//healthy")).toContain("deleted");
  const { controllers } = await stage.dashboard.get<{ controllers: { name: string }[] }>("/controllers");
  expect(controllers.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["kube-controller-manager", "platform-operator"]),
  );
  expect((await stage.dashboard.aboveNoise()).map(describe)).toEqual([]);
});

test("a missing verb appears in the browser, its link survives kill -9, and the manifest fixes it", async ({
  stage,
  page,
}) => {
  await stage.create(namespace("rbac"));
  await lab.apply(workload("Deployment", "rbac/web"));
  const viewerArgs = ["serve", "--kubeconfig", await stage.accountWith("view"), "--since", "1s"];
  const [viewer] = await Promise.all([
    startRetrace(viewerArgs),
    page.goto(stage.dashboard.url),
    lab.kubectl(["-n", "rbac", "rollout", "status", "deployment/web"]),
  ]);
  stage.defer(() => viewer.stop());
  let loads = 0;
  page.on("load", () => loads++);

  const incidents = await Promise.all(
    Object.entries(DENIALS).map(([title, denial]) => test.step(title, () => deny(stage, denial))),
  );
  const [, statefulSet, daemonSet] = incidents.map(({ id }) => page.locator(`a[href^="/incidents/${id}"]`).first());
  await expect(statefulSet).toContainText("statefulset-controller");
  await expect(daemonSet).toContainText("daemon-set-controller");
  expect(loads).toBe(0);
  await statefulSet.click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("statefulset-controller");
  await expect(page.getByRole("main")).toContainText("rbac/db");
  await test.step("with only the view role", () => expectViewerToCope(viewer.url));

  await stage.crash();
  await test.step("retrace why, with no dashboard", () =>
    expectWhyToAgree(stage, incidents[2], "ds/agent", "-n", "rbac"));
  await stage.serve();
  await page.goto(`${stage.dashboard.url}/incidents/${incidents[2].id}`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("daemonsets/status");
  await expect(page.getByRole("main")).toContainText("rbac/agent");

  await Promise.all(incidents.map((incident) => grant(stage, incident)));
  await expect(page.getByRole("main").getByText("Recovered", { exact: true }).first()).toBeVisible();
});

test("each failure is found, proved and seen to recover", async ({ stage }) => {
  const startedAt = Date.now();
  await play(stage, {
    ...refusedPods,
    ...stuckPods,
    ...history,
    ...deletions,
    ...references,
    ...operator,
    ...configConnector,
    ...onlookers,
    ...churn,
    ...counts,
  });
  // No witness has left a second incident behind for a cause that is fixed. An expired lease may be quiet.
  const stillOpen = async () =>
    (await stage.dashboard.aboveNoise(startedAt))
      .filter(({ status }) => status === "failing" || status === "waiting")
      .map(describe);
  await expect.poll(stillOpen).toEqual([]);
});

test("a Lease that nobody renews is critical, and releasing it brings the controller back", async ({ stage }) => {
  const startedAt = Date.now();
  await play(stage, leases);
  // What a controller prints as it loses an election and starts again is no incident of its own.
  const since = await stage.dashboard.aboveNoise(startedAt);
  expect(since.filter(({ cause }) => cause !== "lease-held" && cause !== "leadership-lost").map(describe)).toEqual([]);
});

test("a start and a rollout of each real controller raise nothing", async ({ stage }) => {
  const startedAt = Date.now();
  await stage.installFrameworks();
  await play(stage, rollouts);

  // Quiet must not be for want of looking.
  const { controllers } = await stage.dashboard.get<{ controllers: { name: string }[] }>("/controllers");
  expect(controllers.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["platform-operator", "provider-cloud", "backup-operator", "traefik"]),
  );
  expect((await stage.dashboard.aboveNoise(startedAt)).map(describe)).toEqual([]);
});

test("beside real controllers, each failure has the right cause, object and status", async ({ stage }) => {
  test.slow();
  await stage.installFrameworks();
  await play(stage, { ...controllerRuntime, ...crossplane, ...kopf, ...traefik, ...silence, ...reconciles });
});

test("each stuck chain is traced to its blocker, and its fix turns the trace green", async ({ stage, browser }) => {
  await stage.installFrameworks();
  const scenarios = Object.entries(chains).map(([title, provoke]) => [
    title,
    async () => followChain(stage, browser, await provoke(stage)),
  ]);
  await play(stage, Object.fromEntries(scenarios));
});
