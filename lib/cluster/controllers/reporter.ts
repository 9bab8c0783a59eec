import type { Entry } from "@/lib/model/entry";
import type { Intake } from "@/lib/model/intake";
import type { ControllerInfo } from "@/lib/model/inventory";
import { qualifiedName } from "@/lib/model/ref";
import { MINUTE, type Millis } from "@/lib/model/time";
import { describeController } from "./describe";
import type { Container, Exit, Pod } from "./pod";
import type { DeclaredController } from "./workloads";

/** Fewer restarts than this is a controller that lost an election, or two. */
const LOOP_RESTARTS = 2;
const IMAGES_REMEMBERED = 2000;

/** Tells the intake what has changed about controllers: their replicas, restarts, images and crash loops. */
export class ControllerReporter {
  private reported = new Map<string, { info: ControllerInfo; state: string }>();
  /** By workload and container: the image of the newest pod. It outlives the pod, which a rollout may stop first. */
  private readonly images = new Map<string, { image: string; createdAt: Millis; podUid: string }>();

  constructor(
    private readonly intake: Intake,
    private readonly since: Millis,
  ) {}

  report(controllers: DeclaredController[], now: Millis): void {
    const earlier = this.reported;
    this.reported = new Map();
    for (const controller of controllers) {
      const key = qualifiedName(controller.workload);
      const info = describeController(controller);
      const state = JSON.stringify([info, controller.pods]);
      this.reported.set(key, { info, state });
      if (earlier.get(key)?.state === state) continue;
      this.intake.reportController(info);
      for (const pod of controller.pods)
        for (const container of pod.containers) {
          this.markImage(pod, container, now);
          this.markRestart(pod, container);
          const loop = crashLoopOf(pod, container, now);
          if (loop) this.intake.observe(loop);
        }
    }
    for (const [key, { info }] of earlier)
      if (!this.reported.has(key)) this.intake.removeController(info.namespace, info.name);
  }

  private markImage(pod: Pod, { name, image }: Container, now: Millis): void {
    const key = `${qualifiedName(pod.workload)}/${name}`;
    const before = this.images.get(key);
    const inPlace = before?.podUid === pod.uid;
    if (before && !inPlace && pod.createdAt <= before.createdAt) return;
    this.images.delete(key);
    this.images.set(key, { image, createdAt: pod.createdAt, podUid: pod.uid });
    const [oldest] = this.images.keys();
    if (oldest && this.images.size > IMAGES_REMEMBERED) this.images.delete(oldest);
    if (!before || before.image === image) return;
    this.intake.mark({
      id: `image/${pod.uid}/${name}/${image}`,
      type: "image",
      time: inPlace ? now : pod.createdAt,
      title: `${pod.workload.name} changed its image to ${image}`,
      workload: { namespace: pod.namespace, name: pod.workload.name },
      changes: [
        { path: `containers[${name}].image`, before: JSON.stringify(before.image), after: JSON.stringify(image) },
      ],
    });
  }

  /** While a container waits, `lastExit` is of the run that `restarts` counts, and no restart has followed it yet. */
  private markRestart(pod: Pod, { name, restarts, state, startedAt, lastExit }: Container): void {
    const time = state === "waiting" ? lastExit?.startedAt : startedAt;
    if (restarts === 0 || time === undefined || time < this.since) return;
    this.intake.mark({
      id: `restart/${pod.uid}/${name}/${restarts}`,
      type: "restart",
      time,
      title: `${pod.name} restarted`,
      detail: `Restart ${restarts} of container ${name}${state !== "waiting" && lastExit ? `, after ${describeExit(lastExit)}` : ""}.`,
      workload: { namespace: pod.namespace, name: pod.workload.name },
    });
  }
}

function crashLoopOf(pod: Pod, container: Container, now: Millis): Entry | undefined {
  const { name, restarts, backingOff, finished, exit, lastExit } = container;
  // The kubelet can take a while to say CrashLoopBackOff of a container that has exited again.
  const exitedAgain = (exit?.finishedAt ?? Infinity) - (lastExit?.finishedAt ?? 0) < MINUTE;
  const latest = exit ?? lastExit;
  if (!latest || finished || restarts < LOOP_RESTARTS || !(backingOff || exitedAgain)) return undefined;
  const message = `Container ${name} of ${qualifiedName(pod.workload)} keeps crashing, with ${describeExit(latest)}`;
  // A static pod's workload is no object in the API.
  const object = pod.workload.kind === "Pod" ? { kind: "Pod", namespace: pod.namespace, name: pod.name } : pod.workload;
  return {
    witness: "condition",
    format: "condition",
    time: latest.finishedAt ?? now,
    level: "error",
    message,
    fields: { pod: pod.name, container: name, restartCount: restarts, exitCode: latest.code },
    raw: `CrashLoopBackOff: ${message} (pod ${pod.name}, ${restarts} restarts)`,
    reason: "CrashLoopBackOff",
    controller: pod.workload.name,
    object,
    series: { id: `crash-loop/${pod.uid}/${name}`, count: restarts },
    presumed: {
      cause: "panic",
      // The same as in the kubelet's back-off events, which therefore join this incident.
      culprit: { type: "Workload", namespace: pod.namespace, name: pod.workload.name },
      facts: {
        variant: "crash-loop",
        container: name,
        code: String(latest.code),
        ...(latest.reason && { reason: latest.reason }),
      },
      stopsController: true,
    },
    origin: { namespace: pod.namespace, pod: pod.name, container: name, workload: pod.workload.name },
  };
}

function describeExit({ code, reason }: Exit): string {
  return `exit code ${code}${reason && reason !== "Error" ? ` (${reason})` : ""}`;
}
