import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { lab } from "./lab";
import type { Retrace } from "./retrace";

const PATIENCE = { timeout: 90_000, intervals: [250] };

// Files in /state steer it, so that it obeys while the API server is down. It sleeps before it exits,
// because containerd can drop what is written just before.
const SCRIPT = String.raw`
cd /state
n=$(wc -l <written)
trap 'quit=1' TERM
filler=$(printf '{"level":"info","msg":"%01000d"}' 0)
denial="configmaps is forbidden: User \\\"system:serviceaccount:$NAMESPACE:$NAME\\\" cannot create resource \\\"configmaps\\\" in API group \\\"\\\" in the namespace \\\"$NAMESPACE\\\""
while [ -z "$quit" ] && [ ! -e crash ]; do
  [ -e flood ] && yes "$filler" | head -n 100 >&2
  if [ -e pause ]; then touch paused; else
    n=$((n + 1))
    printf '{"level":"error","msg":"Reconciler error","controller":"widget","controllerKind":"Widget","namespace":"%s","name":"line-%d","reconcileID":"%s-%d","error":"%s"}\n' \
      "$NAMESPACE" $n "$NAME" $n "$denial" >&$((n % 2 + 1))
    date +%s >>written
  fi
  usleep 200000
done
sleep 1
rm -f crash
exit 1`;

/** A controller whose every line is a numbered failure, on stdout and stderr by turns. Its numbers run on through restarts. */
export class NumberedPod {
  private readonly state: string;

  constructor(
    readonly namespace: string,
    readonly name: string,
  ) {
    this.state = join(lab.dir, "numbered", namespace, name);
    mkdirSync(this.state, { recursive: true });
    appendFileSync(join(this.state, "written"), "");
  }

  get manifest() {
    const { namespace, name } = this;
    const env = Object.entries({ NAMESPACE: namespace, NAME: name }).map(([name, value]) => ({ name, value }));
    // Kubernetes would read $( and $$ in a command, so the script goes in a file.
    writeFileSync(join(this.state, "run.sh"), SCRIPT);
    const container = {
      name: "manager",
      image: "lab/busybox",
      imagePullPolicy: "Never",
      command: ["sh", "/state/run.sh"],
      env,
    };
    return {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { namespace, name, labels: { "control-plane": "controller-manager" } },
      spec: {
        hostNetwork: true,
        serviceAccountName: "numbered",
        automountServiceAccountToken: false,
        containers: [{ ...container, volumeMounts: [{ name: "state", mountPath: "/state" }] }],
        volumes: [{ name: "state", hostPath: { path: this.state } }],
      },
    };
  }

  /** When each line was written, to the second below. */
  written(): number[] {
    const seconds = readFileSync(join(this.state, "written"), "utf8").split("\n").slice(0, -1);
    return seconds.map((second) => Number(second) * 1000);
  }

  async writeMore(count = 5) {
    const wanted = this.written().length + count;
    await expect.poll(() => this.written().length, PATIENCE).toBeGreaterThanOrEqual(wanted);
  }

  /** Resolves when the next run is writing. */
  async crash() {
    this.signal("crash");
    await expect.poll(() => existsSync(join(this.state, "crash")), PATIENCE).toBe(false);
    await this.writeMore();
  }

  /** Fills the log until the kubelet rotates it. */
  async rotate() {
    const before = this.lastRotation();
    this.signal("flood");
    await expect.poll(() => this.lastRotation(), PATIENCE).toBeGreaterThan(before);
    rmSync(join(this.state, "flood"));
    await this.writeMore();
  }

  async delete({ wait = true } = {}) {
    await lab.kubectl(["-n", this.namespace, "delete", "pod", this.name, "--ignore-not-found", `--wait=${wait}`]);
  }

  /** A new pod of the same name. */
  async replace() {
    await this.delete();
    await lab.apply(this.manifest);
    await this.writeMore();
  }

  /** Stops writing, waits for Retrace to reach the last line, and compares what it counted with what was written. */
  async tally(retrace: Retrace) {
    this.signal("pause");
    await expect.poll(() => existsSync(join(this.state, "paused")), PATIENCE).toBe(true);
    const written = this.written();
    await expect.poll(async () => (await this.counts(retrace)).has(written.length), PATIENCE).toBe(true);
    // The last line of the other stream can come a moment later.
    await expect.poll(async () => (await this.counts(retrace)).has(written.length - 1), PATIENCE).toBe(true);
    const counts = await this.counts(retrace);
    const gaps = await this.gaps(retrace);
    const served = await this.served();
    const lost = written.flatMap((time, index) => (counts.has(index + 1) ? [] : { number: index + 1, time }));
    const inGap = (time: number) => gaps.some(({ from, to }) => time >= from - 1000 && time <= to + 1000);
    return {
      written: written.length,
      lost: lost.length,
      doubled: [...counts.values()].reduce((sum, count) => sum + count - 1, 0),
      lostButServed: lost.filter(({ number }) => served.has(number)).length,
      lostOutsideGaps: lost.filter(({ time }) => !inGap(time)).length,
      gaps: gaps.length,
    };
  }

  resume() {
    for (const name of ["pause", "paused"]) rmSync(join(this.state, name), { force: true });
  }

  /** How often each line was counted. Each names a Widget of its own. */
  async counts(retrace: Retrace): Promise<Map<number, number>> {
    const counts = new Map<number, number>();
    const incidents = await retrace.incidents(`cause=forbidden&namespace=${this.namespace}`);
    const incident = incidents.find(({ culprit }) => culprit?.name === this.name);
    for (let cursor = incident && ""; typeof cursor === "string"; ) {
      const page = await retrace.get(
        `/api/v1/incidents/${incident.id}/resources?limit=1000${cursor && `&cursor=${cursor}`}`,
      );
      for (const { name, count } of page.resources) counts.set(Number(name.replace("line-", "")), count);
      cursor = page.nextCursor;
    }
    return counts;
  }

  async sources(retrace: Retrace) {
    const { sources } = await retrace.get("/api/v1/sources");
    return sources.filter(({ namespace, name }) => namespace === this.namespace && name === `${this.name}/manager`);
  }

  private async gaps(retrace: Retrace): Promise<{ from: number; to: number }[]> {
    const gaps = (await this.sources(retrace)).flatMap(({ gaps }) => gaps);
    return gaps.map(({ from, to }) => ({ from: Date.parse(from), to: Date.parse(to) }));
  }

  private async served(): Promise<Set<number>> {
    const logs = ["-n", this.namespace, "logs", this.name];
    const texts = await Promise.all([lab.kubectl(logs), lab.kubectl([...logs, "--previous"]).catch(() => "")]);
    return new Set([...texts.join("").matchAll(/"line-(\d+)"/g)].map(([, number]) => Number(number)));
  }

  /** The time in the newest rotated file's name, as a number. */
  private lastRotation(): number {
    const root = join(lab.dir, "pod-logs");
    const folders = readdirSync(root).filter((folder) => folder.startsWith(`${this.namespace}_${this.name}_`));
    const files = folders.flatMap((folder) => readdirSync(join(root, folder, "manager")));
    return Math.max(0, ...files.map((file) => Number(/\.log\.(\d+)-(\d+)/.exec(file)?.slice(1).join("") ?? 0)));
  }

  private signal(name: string) {
    writeFileSync(join(this.state, name), "");
  }
}

/** Starts pods in a new namespace, whose name begins with the prefix. */
export async function startNumberedPods<Name extends string>(prefix: string, names: readonly Name[]) {
  const namespace = `${prefix}-${Date.now().toString(36)}`;
  const all = names.map((name) => new NumberedPod(namespace, name));
  await lab.apply([
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name: "numbered" } },
    ...all.map(({ manifest }) => manifest),
  ]);
  return {
    namespace,
    all,
    pods: Object.fromEntries(all.map((pod) => [pod.name, pod])) as Record<Name, NumberedPod>,
    async followedBy(retrace: Retrace) {
      for (const pod of all)
        await expect.poll(async () => (await pod.counts(retrace)).size, PATIENCE).toBeGreaterThan(0);
    },
    async remove() {
      await lab.kubectl(["-n", namespace, "delete", "pods", "--all", "--wait=false"]);
      await lab.kubectl(["delete", "namespace", namespace, "--wait=false"]);
    },
  };
}
