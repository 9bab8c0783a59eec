/** A custom object that its controller has not taken up. */
import { ecosystemOfObject } from "@/lib/ecosystems";
import { healthOf } from "@/lib/ecosystems/health";
import { addresseeOf, hasOptedOut } from "@/lib/kube/addressing";
import { type Backlog, backlogOf, isReportedOn, observedGenerationOf } from "@/lib/kube/backlog";
import { numberAt, timeAt } from "@/lib/kube/fields";
import { lastWriteTo, writtenAt } from "@/lib/kube/managed-fields";
import { type ClusterReader, groupOf, type KubeObject } from "@/lib/model/cluster";
import type { SilentProblem } from "@/lib/model/silent-problem";
import { DAY, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { found } from "../live/bounded-reader";
import { type ControllerInCharge, findControllerInCharge, siblingsOf } from "../live/controller-in-charge";
import { type Idleness, stopsEverything } from "../live/idleness";
import { culpritOf, latestOf, silentProblem } from "./problem";

/** Long enough for a controller to be replaced, win its election and fill its cache. */
export const TAKE_UP = 90 * SECOND;
/** A controller that runs may have a long queue, or a slow call to make before it first reports. */
export const BUSY = 5 * MINUTE;

/** What the object waits for, unless it is not meant to be worked on. A running controller that has written since was there. */
export function unattendedWorkOf(object: KubeObject, idle: Idleness | undefined): Backlog | undefined {
  const backlog = backlogOf(object);
  if (!backlog || healthOf(object).state === "suspended" || hasOptedOut(object)) return undefined;
  if (ecosystemOfObject(object)?.isStatic?.(object)) return undefined;
  const wasVisited = (lastWriteTo(object, "status")?.time ?? 0) >= (backlog.since ?? 0);
  return wasVisited && !idle ? undefined : backlog;
}

export function describeBacklog({ metadata }: KubeObject, { observed }: Backlog): string {
  return observed === undefined
    ? "has no status from a controller"
    : `is at generation ${metadata.generation}, and its controller has reported on ${observed}`;
}

/** Without a status subresource every write raises the generation, the controller's own too. */
async function hasStatusOfItsOwn(object: KubeObject, reader: ClusterReader): Promise<boolean> {
  if (object.metadata.managedFields?.some(({ subresource }) => subresource === "status")) return true;
  const type = found(await reader.resolve({ group: groupOf(object.apiVersion), kind: object.kind }));
  return type?.subresources.includes("status") ?? false;
}

/** Some controllers put the generation in a condition that they write once. A dump seldom has the kind's definition. */
async function isLagTelling(
  object: KubeObject,
  siblings: KubeObject[],
  controller: ControllerInCharge | undefined,
  reader: ClusterReader,
): Promise<boolean> {
  const showsEdits = (one: KubeObject): boolean =>
    numberAt(one, "status.observedGeneration") !== undefined || (observedGenerationOf(one) ?? 0) > 1;
  if (controller && !controller.idle && ![object, ...siblings].some(showsEdits)) return false;
  return reader.isDump || hasStatusOfItsOwn(object, reader);
}

/** Some kinds never get a status, and in others only some objects do, such as those of one class. */
async function isStatusDue(
  object: KubeObject,
  siblings: KubeObject[],
  controller: ControllerInCharge | undefined,
  reader: ClusterReader,
  now: Millis,
): Promise<boolean> {
  const createdAt = (one: KubeObject): Millis => timeAt(one, "metadata.creationTimestamp") ?? now;
  const reported = siblings.filter(isReportedOn);
  if (reported.length > 0 && !reported.some((one) => addresseeOf(one) === addresseeOf(object))) return false;
  if (controller?.idle) {
    const stoppedAt = writtenAt(controller.workload, "status");
    const isFirstOfKind = siblings.every((one) => stoppedAt > 0 && createdAt(one) >= stoppedAt);
    return reported.length > 0 || (isFirstOfKind && controller.basis === "proved" && hasStatusOfItsOwn(object, reader));
  }
  const lastServed = Math.max(0, ...reported.map(createdAt));
  const passedOver = siblings.filter((one) => !isReportedOn(one) && createdAt(one) <= lastServed);
  return reported.length > passedOver.length && now - createdAt(object) < DAY;
}

/** A controller that has never reported on an object of this namespace is more likely blind to it than busy. */
function graceFor(object: KubeObject, siblings: KubeObject[], controller: ControllerInCharge | undefined): number {
  const neighbours = [object, ...siblings].filter(({ metadata }) => metadata.namespace === object.metadata.namespace);
  const hasBegun = Boolean(object.metadata.finalizers?.length) || neighbours.some(isReportedOn);
  return controller && !controller.idle && hasBegun ? BUSY : TAKE_UP;
}

/** A controller that has only just stopped may be in the middle of a rollout. */
export function stoppedSince(
  controller: Pick<ControllerInCharge, "workload" | "idle"> | undefined,
): Millis | undefined {
  const isDown = controller?.idle?.reason === "scaled-to-zero" || controller?.idle?.reason === "not-ready";
  return isDown ? writtenAt(controller.workload, "status") : undefined;
}

export async function findUnreconciled(
  object: KubeObject,
  reader: ClusterReader,
  now: Millis,
): Promise<SilentProblem[]> {
  const waiting = backlogOf(object);
  if (!waiting) return [];
  const siblings = await siblingsOf(object, reader);
  const isOfSilentKind =
    !waiting.observed && !siblings.some(isReportedOn) && !(await hasStatusOfItsOwn(object, reader));
  if (isOfSilentKind) return [];
  const controller = await findControllerInCharge(reader, object, { now });
  const backlog = unattendedWorkOf(object, controller?.idle);
  if (!backlog) return [];
  const isDue =
    backlog.observed === undefined
      ? await isStatusDue(object, siblings, controller, reader, now)
      : await isLagTelling(object, siblings, controller, reader);
  // Files may hold a part of a cluster, and of an unknown time.
  if (!isDue || (reader.isDump && !controller?.idle)) return [];

  const problem = silentProblem(object, {
    message: `It ${describeBacklog(object, backlog)}`,
    episode: String(backlog.observed ?? 0),
    since: latestOf(backlog.since, stoppedSince(controller)),
    grace: graceFor(object, siblings, controller),
    presumed: {
      cause: "not-reconciled",
      culprit: controller ? culpritOf(controller.workload) : { type: "APIGroup", name: groupOf(object.apiVersion) },
      facts: { variant: backlog.observed === undefined ? "no-status" : "behind" },
      stopsController: stopsEverything(controller?.idle),
    },
  });
  return [problem];
}
