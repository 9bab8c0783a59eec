import { lab } from "../e2e/support/lab";
import { CONTAINER, job, object, workload } from "../e2e/support/manifests";
import { uninstallOperators } from "../e2e/support/operators/install";
import { installPlatformOperator, platformTenant, webApp } from "../e2e/support/operators/platform";
import { ingress, ingressRoute, installTraefik } from "../e2e/support/operators/traefik";
import { startRetrace } from "../e2e/support/retrace";
import { openStage } from "./cluster";
import type { Figures } from "./measure";

const MINUTES = Number(process.env.CALM_MINUTES ?? 30);
const ROUNDS_BETWEEN_UPGRADES = 4;

/** What a healthy cluster raises during ordinary work, which should be nothing. */
export async function calm(): Promise<Figures> {
  const { namespace, clear } = await openStage("calm");
  const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "--since", "1s"]);
  await Promise.all([installPlatformOperator(), installTraefik()]);
  const slowToStart = {
    initContainers: [{ ...CONTAINER, name: "migrate", command: ["sleep", "3"] }],
    containers: [
      {
        ...CONTAINER,
        envFrom: [{ configMapRef: { name: "settings" } }],
        readinessProbe: { exec: { command: ["true"] }, initialDelaySeconds: 4 },
      },
    ],
  };
  const service = (app: string): object =>
    object("v1", "Service", `${namespace}/${app}`, { spec: { selector: { app }, ports: [{ port: 80 }] } });
  await lab.apply([
    ...platformTenant(namespace),
    object("v1", "ConfigMap", `${namespace}/settings`),
    ...["web", "single"].map(service),
    workload("Deployment", `${namespace}/web`, { replicas: 2, pod: slowToStart }),
    workload("Deployment", `${namespace}/single`, { strategy: { type: "Recreate" }, pod: slowToStart }),
    workload("StatefulSet", `${namespace}/db`, { replicas: 2 }),
    workload("DaemonSet", `${namespace}/agent`),
    ingress(`${namespace}/web`, { service: "web" }),
    ingressRoute(`${namespace}/single`, { service: "single" }),
  ]);

  const raised = new Set<string>();
  let rounds = 0;
  for (const end = Date.now() + MINUTES * 60_000; Date.now() < end; rounds += 1) {
    await lab.apply([
      job(`${namespace}/task-${rounds}`),
      webApp(`${namespace}/site`, { deployment: "web", settings: { round: String(rounds) } }),
    ]);
    await lab.shell(`k() { kubectl -n ${namespace} "$@"; }
      k patch configmap/settings -p '{"data":{"ROUND":"${rounds}"}}'
      k scale deployment/web --replicas=${2 + (rounds % 2)}
      for workload in deployment/web deployment/single statefulset/db daemonset/agent; do
        k rollout restart $workload
        k rollout status $workload --timeout=5m
      done
      k delete job/task-${rounds}`);
    if (rounds % ROUNDS_BETWEEN_UPGRADES === 0)
      await lab.shell(
        "kubectl -n platform-system rollout restart deployment; kubectl -n traefik rollout restart deployment",
      );
    const { incidents } = await retrace.get("/api/v1/incidents?severity=critical,warning");
    for (const { title } of incidents) raised.add(title);
  }
  const { incidents: noise } = await retrace.get("/api/v1/incidents?severity=noise");
  await retrace.stop();
  await Promise.all([clear(), uninstallOperators()]);
  return {
    "rounds of four rollouts": rounds,
    "set aside as noise": noise.length,
    raised: [...raised].join("\n") || "nothing",
  };
}
