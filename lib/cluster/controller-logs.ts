import { hostname } from "node:os";
import { builtInResource } from "@/lib/kube/kinds";
import type { ApiResource, KubeObject, Watch } from "@/lib/model/cluster";
import type { Intake } from "@/lib/model/intake";
import type { Millis } from "@/lib/model/time";
import { Cap } from "./cap";
import type { Connection } from "./connection";
import { someAgents } from "./controllers/agents";
import { ControlPlaneNotice } from "./controllers/control-plane";
import { type Controller, ControllerDiscovery, isOnlyAddOn } from "./controllers/discovery";
import type { Container } from "./controllers/pod";
import { ControllerReporter } from "./controllers/reporter";
import { isProxyContainer } from "./controllers/well-known";
import { WORKLOAD_KINDS, Workloads } from "./controllers/workloads";
import { Followers, type WantedLog } from "./logs/followers";
import { RequestLimiter } from "./logs/request-limiter";
import { Roster } from "./logs/roster";
import { childController, whenAborted } from "./signals";

const MAX_STREAMS = 2500;
/** Changes that come together, as in a rollout or a relist, are looked at once. */
const SETTLE = 100;

interface FollowOptions {
  watch: Watch;
  namespaces: string[];
  selector?: string;
  since: Millis;
  /** False reads what is there and resolves; true resolves after the abort. */
  follow: boolean;
  signal: AbortSignal;
  maxStreams?: number;
}

/** Finds controllers, reports on them, and feeds their logs to the intake. */
export async function followControllers(connection: Connection, intake: Intake, options: FollowOptions): Promise<void> {
  const { namespaces, selector, since, follow, maxStreams = MAX_STREAMS } = options;
  const { transport, target } = connection;
  const lifetime = childController(options.signal);
  const { signal } = lifetime;
  const self = target.context ? undefined : `${target.namespace}/${hostname()}`;
  const discovery = new ControllerDiscovery({ namespaces, selector, self });
  const workloads = new Workloads(discovery);
  const controlPlane = new ControlPlaneNotice(connection.reader, intake);
  const reporter = new ControllerReporter(intake, since);
  const advice = "name fewer namespaces with -n, or put those that matter first with -l";
  const cap = new Cap(intake, { id: "limit/streams", noun: "log streams", size: maxStreams, advice });
  const roster = new Roster(intake, Date.now());
  const followers = new Followers({
    transport,
    limiter: new RequestLimiter(),
    intake,
    cap,
    roster,
    since,
    follow,
    signal,
  });

  let listed = false;
  let timer: NodeJS.Timeout | undefined;
  const reconcile = (): Promise<void> => {
    timer = undefined;
    const controllers = discovery.controllers(Date.now()).map((controller) => workloads.declare(controller));
    reporter.report(controllers, Date.now());
    followers.reconcile(
      controllers.flatMap((controller) => logsOf(controller, since)),
      (uid) => discovery.hasPod(uid),
    );
    return controlPlane.update(controllers);
  };
  const changed = (): void => {
    if (listed && follow) timer ??= setTimeout(reconcile, SETTLE);
  };

  await Promise.race([watchCandidates(discovery, workloads, options, changed, signal), whenAborted(signal)]);
  listed = true;
  if (!signal.aborted) await reconcile();
  if (follow) await whenAborted(signal);
  clearTimeout(timer);
  await followers.settled();
  // Without following, the watches stay until the caller aborts, so that their sources still say what was hidden.
}

/** Starts the watches, and resolves when each has been listed or refused. */
async function watchCandidates(
  discovery: ControllerDiscovery,
  workloads: Workloads,
  { watch, selector, follow }: FollowOptions,
  changed: () => void,
  signal: AbortSignal,
): Promise<void> {
  type Handler = (object: KubeObject) => boolean;
  const track = (resource: ApiResource, upsert: Handler, remove: Handler, narrowing = {}): Promise<void> =>
    new Promise((synced) => {
      const notifying = (handle: Handler) => (object: KubeObject) => {
        if (handle(object)) changed();
      };
      const options = { signal, everywhere: true, purpose: "to find controllers", ...narrowing };
      watch(resource, { upsert: notifying(upsert), remove: notifying(remove), synced }, options);
    });
  const { rights } = discovery;
  await Promise.all([
    track(
      builtInResource("Pod"),
      (pod) => discovery.upsertPod(pod),
      (pod) => discovery.removePod(pod),
    ),
    track(
      builtInResource("Lease"),
      (lease) => discovery.upsertLease(lease),
      (lease) => discovery.removeLease(lease),
      {
        fieldSelector: "metadata.namespace!=kube-node-lease",
      },
    ),
    ...[
      builtInResource("ClusterRole"),
      builtInResource("ClusterRoleBinding"),
      builtInResource("Role"),
      builtInResource("RoleBinding"),
    ].map((resource) =>
      track(
        resource,
        (object) => rights.upsert(object),
        (object) => rights.remove(object),
      ),
    ),
    // One pass wants only logs, and a controller with no pod has none.
    ...(follow ? WORKLOAD_KINDS : []).map((kind) =>
      track(
        builtInResource(kind),
        (workload) => workloads.upsert(workload),
        (workload) => workloads.remove(workload),
      ),
    ),
    selector &&
      track(
        builtInResource("Pod"),
        (pod) => {
          workloads.selectOwnerOf(pod);
          return discovery.select(pod, true);
        },
        (pod) => discovery.select(pod, false),
        {
          labelSelector: selector,
          metadataOnly: true,
          everywhere: false,
          purpose: `-l ${selector}`,
        },
      ),
  ]);
}

function logsOf(controller: Controller, since: Millis): WantedLog[] {
  const { pods, selected, workload } = controller;
  const followed = workload.kind === "DaemonSet" && isOnlyAddOn(controller) ? someAgents(pods) : pods;
  return followed.flatMap((pod) =>
    pod.containers
      .filter(({ name }) => selected || !isProxyContainer(name))
      .map((container) => ({ pod, container, worthStarting: isWorthStarting(container, since) })),
  );
}

function isWorthStarting({ init, restarts, state, exit, lastExit, finished }: Container, since: Millis): boolean {
  // Until its kubelet reports a run, a pod's name may still serve the log of the pod that it replaces.
  if (state === "waiting" && !lastExit) return false;
  if (finished && (exit?.finishedAt ?? 0) < since) return false;
  return !init || restarts > 0 || Boolean(exit?.code);
}
