import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lab } from "../e2e/support/lab";
import { type Retrace, ROOT, startRetrace } from "../e2e/support/retrace";
import { until } from "./measure";

/** Starts a lab whose logs never rotate, since a rotation would drop lines for Retrace and its peers alike. */
function ensureLab(): void {
  if (process.env.RETRACE_LAB_DIR) return;
  const folder = join(tmpdir(), `retrace-bench-lab-${process.pid}`);
  const run = (verb: string): void => {
    const env = { ...process.env, LAB_LOG_MAX_SIZE: "2Gi" };
    execFileSync(join(ROOT, "e2e/lab/cluster"), [verb, folder], { env, stdio: ["ignore", "ignore", "inherit"] });
  };
  process.on("exit", () => run("down"));
  run("up");
  process.env.RETRACE_LAB_DIR = folder;
}

export interface Stage {
  namespace: string;
  /** Starts a pod that looks like a controller. Its containers see the stage's folder as /data. */
  runPod(name: string, script: string, containers?: number): Promise<void>;
  folder: string;
  /** Starts a controller, and returns the function that makes it print. */
  runPrinter(name: string): Promise<(text: string) => void>;
  clear(): Promise<void>;
}

/** A namespace of its own for one benchmark. */
export async function openStage(name: string): Promise<Stage> {
  ensureLab();
  const namespace = `bench-${name}-${Date.now().toString(36)}`;
  const folder = join(lab.dir, namespace);
  mkdirSync(folder);
  await lab.kubectl(["create", "namespace", namespace]);
  await lab.kubectl(["-n", namespace, "wait", "--for=create", "serviceaccount/default"]);

  const runPod: Stage["runPod"] = async (pod, script, containers = 1) => {
    const container = { image: "lab/busybox", imagePullPolicy: "Never", command: ["sh", "-c", script] };
    await lab.apply({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { namespace, name: pod, labels: { "control-plane": "controller-manager" } },
      spec: {
        hostNetwork: true,
        terminationGracePeriodSeconds: 1,
        containers: Array.from({ length: containers }, (_, index) => ({
          ...container,
          name: `manager-${index}`,
          volumeMounts: [{ name: "data", mountPath: "/data" }],
        })),
        volumes: [{ name: "data", hostPath: { path: folder } }],
      },
    });
    await lab.kubectl(["-n", namespace, "wait", "--for=condition=Ready", `pod/${pod}`, "--timeout=300s"]);
  };
  return {
    namespace,
    folder,
    runPod,
    async runPrinter(pod) {
      // A pipe, so that a line is printed the moment that it is written.
      const pipe = join(folder, pod);
      execFileSync("mkfifo", [pipe]);
      await runPod(pod, `cat 0<>/data/${pod}`);
      return (text) => appendFileSync(pipe, text);
    },
    clear: async () => void (await lab.kubectl(["delete", "namespace", namespace, "--wait=false"])),
  };
}

/** Starts Retrace, and waits until it follows so many of the stage's containers. */
export async function followStage(
  { namespace }: Stage,
  containers: number,
  flags = ["--kubeconfig", lab.kubeconfig],
): Promise<Retrace> {
  const retrace = await startRetrace([...flags, "--since", "1s"]);
  await until("the streams", async () => {
    const { sources } = await retrace.get("/api/v1/sources");
    const isFollowed = (source: Record<string, string>): boolean =>
      source.type === "log" && source.namespace === namespace && source.state === "streaming";
    return sources.filter(isFollowed).length >= containers;
  });
  return retrace;
}

/** A failure that opens an incident of its own for each `settings`. */
export function missingSettings(namespace: string, settings: string, attempt = 0): string {
  const line = {
    level: "error",
    ts: new Date().toISOString(),
    msg: "Reconciler error",
    controller: "widget",
    controllerKind: "Widget",
    namespace,
    name: `app-${attempt % 1000}`,
    reconcileID: `${settings}-${attempt}`,
    error: `reading settings: ConfigMap "${settings}" not found`,
  };
  return `${JSON.stringify(line)}\n`;
}
