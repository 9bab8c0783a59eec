import { afterAll, beforeAll, describe, test } from "vitest";
import { lab, labSkipReason } from "@/e2e/support/lab";
import { binding, clusterRole, definition, job, namespace, object, rule, workload } from "@/e2e/support/manifests";
import { connect } from "@/lib/cluster/connection";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import { createWatch } from "@/lib/cluster/watch";
import { Recorder } from "./fixtures/recorder";
import { watchWitnesses } from "./watch-witnesses";

const NAME = "witnesses";
const skipReason = labSkipReason();
const PATIENTLY = { timeout: 60_000 };

describe.skipIf(skipReason).concurrent(`witnesses on the lab ${skipReason ?? ""}`, () => {
  const controller = new AbortController();
  const kubectl = (...args: string[]) => lab.kubectl(["-n", NAME, ...args]);
  let intake: Recorder;

  async function start(kubeconfig: string) {
    const recorder = new Recorder();
    const [target] = loadTargets({ kubeconfig }).targets;
    const connection = connect(target);
    const watch = createWatch(connection, { namespaces: [], intake: recorder });
    controller.signal.addEventListener("abort", () => connection.close());
    await watchWitnesses({ reader: connection.reader, watch }, recorder, {
      findSilentProblems: async () => [],
      since: Date.now() - 1000,
      signal: controller.signal,
    });
    return recorder;
  }

  const marksOn = (name: string) =>
    intake.marks.filter(({ object }) => object?.namespace === NAME && object.name === name);

  beforeAll(async () => {
    await lab.apply(namespace(NAME));
    await kubectl("wait", "--for=create", "serviceaccount/default");
    intake = await start(lab.kubeconfig);
  });

  afterAll(async () => {
    controller.abort();
    const shared = [
      `namespace/${NAME}`,
      `clusterrole/${NAME}`,
      `clusterrolebinding/${NAME}`,
      `crd/gears.${NAME}.example.com`,
    ];
    await lab.kubectl(["delete", "--wait=false", "--ignore-not-found", ...shared]);
  });

  test("a healthy Deployment's life is marked, and fails nothing", async ({ expect }) => {
    await lab.apply(workload("Deployment", `${NAME}/web`));
    await kubectl("rollout", "status", "deployment/web");
    await kubectl(
      "set",
      "env",
      "deployment/web",
      "DB_PASS=hunter2",
      "REDIS_AUTH=hunter2",
      "SLACK_WEBHOOK=https://chat.example/hunter2",
      "WORKERS=4",
    );
    await kubectl("rollout", "status", "deployment/web");
    await kubectl("delete", "deployment/web");

    await expect.poll(() => marksOn("web").at(-1)?.type, PATIENTLY).toBe("deleted");
    expect(marksOn("web")[0]).toMatchObject({ type: "created", by: "kubectl-client-side-apply" });
    expect(marksOn("web").map(({ title }) => title)).toContain("Available=True (MinimumReplicasAvailable)");
    expect(marksOn("web").find(({ type }) => type === "spec")).toMatchObject({
      by: "kubectl-set",
      changes: [
        { path: "spec.template.spec.containers[main].env[DB_PASS].value", after: '"[redacted]"' },
        { path: "spec.template.spec.containers[main].env[REDIS_AUTH].value", after: '"[redacted]"' },
        { path: "spec.template.spec.containers[main].env[SLACK_WEBHOOK].value", after: '"[redacted]"' },
        { path: "spec.template.spec.containers[main].env[WORKERS].value", after: '"4"' },
      ],
    });
    expect(JSON.stringify([intake.marks, intake.entries, [...intake.objects.values()]])).not.toContain("hunter2");
    const entries = intake.entries.filter(({ object }) => object?.namespace === NAME && object.name.startsWith("web"));
    expect(entries.filter(({ witness }) => witness === "condition")).toEqual([]);
    expect(entries).toContainEqual(expect.objectContaining({ level: "info", reason: "ScalingReplicaSet" }));
  });

  test("owners lead from a Pod to its CronJob, also after deletion", async ({ expect }) => {
    const spec = { schedule: "0 0 1 1 *", jobTemplate: { spec: job(`${NAME}/report`).spec } };
    await lab.apply(object("batch/v1", "CronJob", `${NAME}/report`, { spec }));
    await kubectl("create", "job", "report-1", "--from=cronjob/report");
    const find = (kind: string) =>
      [...intake.objects.values()].find(({ ref }) => ref.kind === kind && ref.name.startsWith("report-1"));
    await expect.poll(() => find("Pod"), PATIENTLY).toBeDefined();
    await kubectl("delete", "cronjob/report");
    await expect
      .poll(() => find("Pod"), PATIENTLY)
      .toMatchObject({
        deletedAt: expect.any(Number),
        owner: { kind: "Job", name: "report-1" },
      });
    expect(find("Job")?.owner).toEqual({ group: "batch", kind: "CronJob", namespace: NAME, name: "report" });
  });

  test("a kind that is installed later is watched for its conditions", async ({ expect }) => {
    await lab.apply(definition(`${NAME}.example.com/v1`, "Gear", "gears"));
    await kubectl("wait", "--for=condition=Established", `crd/gears.${NAME}.example.com`);
    await lab.apply(object(`${NAME}.example.com/v1`, "Gear", `${NAME}/first`));
    const status = { conditions: [{ type: "Ready", status: "False", reason: "TurnFailed", message: "jammed" }] };
    await kubectl("patch", "gear/first", "--subresource=status", "--type=merge", "-p", JSON.stringify({ status }));
    await expect
      .poll(() => intake.entries.filter(({ object }) => object?.kind === "Gear"), PATIENTLY)
      .toMatchObject([{ message: "jammed" }]);
  });

  test("changes to an account's rights are marked on it", async ({ expect }) => {
    await lab.apply([
      clusterRole(NAME, [rule("apps", ["deployments/scale"], ["get", "update"])]),
      binding(`${NAME}/bot`, NAME, `${NAME}/bot`),
    ]);
    await expect
      .poll(() => marksOn("bot").map(({ title }) => title), PATIENTLY)
      .toContain(`RoleBinding ${NAME}/bot now grants ClusterRole ${NAME}`);
    await lab.apply(clusterRole(NAME, [rule("apps", ["deployments/scale"], ["get"])]));
    await expect
      .poll(() => marksOn("bot").at(-1)?.title, PATIENTLY)
      .toBe(`ClusterRole ${NAME} no longer allows update deployments.apps/scale`);
    await kubectl("delete", "rolebinding/bot");
    await expect.poll(() => marksOn("bot").at(-1)?.title, PATIENTLY).toMatch(/was deleted$/);
  });

  test("with only the view role, refused watches are shown and the rest work", async ({ expect }) => {
    await lab.apply([
      object("v1", "ServiceAccount", `${NAME}/viewer`),
      binding(NAME, "view", `${NAME}/viewer`),
      workload("Deployment", `${NAME}/broken`, { pod: { serviceAccountName: "absent" } }),
    ]);
    const viewer = await start(await lab.kubeconfigFor(`${NAME}/viewer`));
    const witnesses = () =>
      viewer.entries.filter(({ message }) => message.includes('"absent" not found')).map(({ witness }) => witness);
    await expect.poll(() => new Set(witnesses()), PATIENTLY).toEqual(new Set(["event", "condition"]));
    expect([...viewer.sources.values()].find(({ name }) => name.startsWith("leases"))?.state).toBe("forbidden");
  });
});
