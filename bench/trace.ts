import { setTimeout as sleep } from "node:timers/promises";
import { lab } from "../e2e/support/lab";
import { object, workload } from "../e2e/support/manifests";
import { startRetrace } from "../e2e/support/retrace";
import { openStage } from "./cluster";
import { type Figures, millisOf, spread } from "./measure";

const APPLICATIONS = 50;
const ROUNDS = 10;
/** Each round has a new Retrace, since one keeps its answers. Its first lists are in after this. */
const SETTLED_AFTER = 5000;

type Node = { ref: object; children: Node[] };

function objectsBelow({ ref, children }: Node): string[] {
  return [JSON.stringify(ref), ...children.flatMap(objectsBelow)];
}

/** A release of 50 Deployments and their Services, none of whose pods has a node. */
export async function trace(): Promise<Figures> {
  const { namespace, clear } = await openStage("trace");
  const metadata = {
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": namespace },
  };
  await lab.apply(
    Array.from({ length: APPLICATIONS }, (_, index) => `app-${index}`).flatMap((app) => [
      {
        ...workload("Deployment", `${namespace}/${app}`, { pod: { nodeSelector: { disk: "marble" } } }),
        metadata: { namespace, name: app, ...metadata },
      },
      object("v1", "Service", `${namespace}/${app}`, { metadata, spec: { selector: { app }, ports: [{ port: 80 }] } }),
    ]),
  );
  const [samples, requests] = [[] as number[], [] as number[]];
  const isRead = ({ verb, userAgent = "" }: { verb: string; userAgent?: string }): boolean =>
    verb !== "watch" && /retrace/i.test(userAgent);
  let objects = 0;
  for (let round = 0; round < ROUNDS; round += 1) {
    const retrace = await startRetrace(["--kubeconfig", lab.kubeconfig, "--since", "1s"]);
    await sleep(SETTLED_AFTER);
    const before = (await lab.auditLog()).length;
    const read = async (): Promise<void> => {
      const answer = await retrace.get(`/api/v1/trace?resource=release/${namespace}/shop`);
      objects = new Set(objectsBelow(answer.trace.root)).size;
    };
    samples.push(await millisOf(read));
    requests.push((await lab.auditLog()).slice(before).filter(isRead).length);
    await retrace.stop();
  }
  await clear();
  return { objects, time: spread(samples), "requests meanwhile, the collector's own among them": requests.join(" ") };
}
