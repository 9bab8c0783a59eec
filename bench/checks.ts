import { setTimeout as sleep } from "node:timers/promises";
import { lab } from "../e2e/support/lab";
import { workload } from "../e2e/support/manifests";
import { startRetrace } from "../e2e/support/retrace";
import { openStage } from "./cluster";
import { type Figures, until } from "./measure";

const WORKLOADS = 100;

/** What the checks of one large incident ask in its first minute, when they are at their most frequent. */
export async function checks(): Promise<Figures> {
  const { namespace, clear } = await openStage("checks");
  const pod = { serviceAccountName: "missing" };
  await lab.apply(
    Array.from({ length: WORKLOADS }, (_, n) => workload("Deployment", `${namespace}/app-${n}`, { pod })),
  );
  const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "-n", namespace]);
  const incident = async () => (await retrace.incidents("cause=dependency-missing"))[0];
  await until("the incident", async () => (await incident())?.resourceCount >= WORKLOADS);

  const before = (await lab.auditLog()).length;
  await sleep(60_000);
  const asked = (await lab.auditLog())
    .slice(before)
    .filter(({ verb, userAgent = "", objectRef }) => verb !== "watch" && objectRef && /retrace/i.test(userAgent));
  const { resourceCount } = await incident();
  await Promise.all([retrace.stop(), clear()]);
  const kinds = asked.map(({ objectRef }) => objectRef?.resource);
  const countOf = (kind?: string): number => kinds.filter((other) => other === kind).length;
  return {
    resources: resourceCount,
    "requests in a minute": asked.length,
    "of which": [...new Set(kinds)].map((kind) => `${kind} ${countOf(kind)}`).join(", "),
  };
}
