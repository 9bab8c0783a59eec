import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { connectAssistant } from "../support/assistant";
import { checkedMetrics, openContract } from "../support/contract";
import { lab, labSkipReason } from "../support/lab";
import { namespace, object, workload } from "../support/manifests";
import { findProgram } from "../support/programs";
import { startAlertmanager, startReceiver } from "../support/receivers";
import { startRetrace, temporaryFolder } from "../support/retrace";

const NAMESPACE = `reports-${Date.now().toString(36)}`;
const PATIENCE = { timeout: 90_000 };
const quota = (pods: string) => object("v1", "ResourceQuota", `${NAMESPACE}/pods`, { spec: { hard: { pods } } });
const cleanups: (() => unknown)[] = [];

test.afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

test("a real failure reaches Slack, Alertmanager, a webhook that was down, metrics and an assistant; so does its recovery", async () => {
  const [alertmanagerProgram, promtool] = [findProgram("prometheus-alertmanager"), findProgram("promtool")];
  const skipReason = labSkipReason() ?? alertmanagerProgram.skipReason ?? promtool.skipReason;
  if (skipReason || !alertmanagerProgram.path || !promtool.path) return test.skip(true, skipReason);

  const [slack, hook, alertmanager] = await Promise.all([
    startReceiver(),
    startReceiver(),
    startAlertmanager(alertmanagerProgram.path),
  ]);
  cleanups.push(slack.stop, hook.stop, alertmanager.stop, () =>
    lab.kubectl(["delete", "namespace", NAMESPACE, "--wait=false"]),
  );
  hook.answer = { status: 503 };
  const match = { namespace: NAMESPACE, cause: "quota-exceeded" };
  const receivers = [
    { name: "chat", type: "slack", url: { env: "SLACK_URL" }, match },
    { name: "pager", type: "alertmanager", url: alertmanager.url, match },
    { name: "tickets", type: "webhook", url: hook.url, secret: "0123456789abcdef", match },
  ];
  const config = join(temporaryFolder(), "notify.yaml");
  writeFileSync(config, JSON.stringify({ receivers, wait: "2s" }));
  await lab.apply([namespace(NAMESPACE), quota("0")]);
  await lab.kubectl(["-n", NAMESPACE, "wait", "quota/pods", "--for=jsonpath={.status.used.pods}=0", "--timeout=60s"]);

  const flags = ["--kubeconfig", lab.kubeconfig, "-n", NAMESPACE, "--since", "1m", "--notify", config];
  const env = { SLACK_URL: `${slack.url}/services/private-path` };
  let retrace = await startRetrace(flags, { env });
  cleanups.push(() => retrace.stop());
  await expect.poll(() => checkedMetrics(retrace.url, promtool.path), PATIENCE).toMatch(/^retrace_cluster_up\S+ 1$/m);
  await lab.apply(workload("Deployment", `${NAMESPACE}/web`));

  await expect.poll(() => slack.requests.length, PATIENCE).toBe(1);
  const [{ id }] = await retrace.incidents(`cause=quota-exceeded&namespace=${NAMESPACE}`);
  const link = `${retrace.url}/incidents/${id}`;
  for (const part of [link, "Confirmed:", "Fix (", `Deployment ${NAMESPACE}/web`])
    expect(slack.requests[0]?.body).toContain(part);
  await expect
    .poll(alertmanager.firing)
    .toMatchObject([{ labels: { incident: id, namespace: NAMESPACE }, generatorURL: link }]);
  await expect
    .poll(async () => (await retrace.get("/api/v1/status")).problems)
    .toEqual([expect.stringContaining("tickets")]);
  expect(retrace.output()).not.toContain("private-path");
  expect(await checkedMetrics(retrace.url, promtool.path)).toMatch(
    /^retrace_incidents\S+quota-exceeded\S+"failing"} [1-9]/m,
  );
  const { call } = await openContract(retrace.url);
  for (const path of ["/status", "/sources", "/controllers", "/events", "/incidents/{id}"])
    await call(`GET ${path}`, { id });

  await retrace.stop("SIGKILL");
  hook.answer = { status: 200 };
  const { client, ask } = await connectAssistant(["--kubeconfig", lab.kubeconfig, "--since", "2m"]);
  cleanups.push(() => client.close());
  const [listed, diagnosed, restarted] = await Promise.all([
    ask("list_incidents", match),
    ask("diagnose_object", { kind: "deploy", namespace: NAMESPACE, name: "web" }),
    startRetrace(flags, { env, dataDir: retrace.dataDir }),
  ]);
  retrace = restarted;
  expect(listed.incidents).toMatchObject([{ id }]);
  expect(diagnosed.incidents).toMatchObject([
    { id, checks: expect.arrayContaining([expect.objectContaining({ result: "confirmed" })]) },
  ]);
  expect(await ask("explain_incident", { id })).toMatchObject({ incident: { cause: "quota-exceeded" } });

  await lab.apply(quota("5"));
  // The ReplicaSet's controller is backing off by now.
  await lab.kubectl(["-n", NAMESPACE, "annotate", "replicaset", "--all", "nudged=true"]);
  const delivered = () => hook.requests.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body).type);
  await expect.poll(delivered, PATIENCE).toEqual(["incident.opened", "incident.recovered"]);
  await expect.poll(alertmanager.firing).toEqual([]);
  await expect
    .poll(() => slack.requests.map(({ body }) => JSON.parse(body).text.split(":")[0]))
    .toEqual(["Warning", "Recovered"]);
});
