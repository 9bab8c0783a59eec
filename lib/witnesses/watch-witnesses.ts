import { builtInResource } from "@/lib/kube/kinds";
import type { ClusterReader, KubeObject, Watch } from "@/lib/model/cluster";
import type { Entry } from "@/lib/model/entry";
import type { Intake } from "@/lib/model/intake";
import { type Millis, SECOND } from "@/lib/model/time";
import { ConfigEdits } from "./config-edits";
import { entryFromEvent } from "./events";
import { type Follower, follow } from "./follow";
import { watchInitWaits } from "./init-waits";
import { KindWatcher } from "./kind-watcher";
import { LeaseTracker } from "./leases";
import { DEFAULT_LIMITS, type Limits } from "./limits";
import { ObjectTracker } from "./object-tracker";
import { RbacTracker } from "./rbac";
import { type FindSilentProblems, SilenceWatcher } from "./silence";
import { WriteFights } from "./write-fights";

const DISCOVERY_INTERVAL = 30 * SECOND;
/** A new kind is served a moment after its definition is stored, and the reader caches discovery for a few seconds. */
const REDISCOVERY_DELAYS = [1 * SECOND, 6.5 * SECOND];
/** Events are read after objects, so that their owners are known, but one slow list must not hold them up. */
const LONGEST_WAIT_FOR_OWNERS = 5 * SECOND;
const EVENTS_SORTED_AT_ONCE = 20_000;

interface Options {
  since: Millis;
  signal: AbortSignal;
  /** The `-n` list, which `watch` applies to all but Namespaces themselves. */
  namespaces?: string[];
  limits?: Partial<Limits>;
  findSilentProblems: FindSilentProblems;
}

/** Follows all that a cluster says outside its logs. Resolves when the first lists are in, and runs until the abort. */
export async function watchWitnesses(
  { reader, watch }: { reader: ClusterReader; watch: Watch },
  intake: Intake,
  { since, signal, namespaces = [], ...options }: Options,
): Promise<void> {
  if (signal.aborted) return;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const tracker = new ObjectTracker(intake, since, limits);
  const report = (entry: Entry): void => intake.observe(entry);
  const silence = new SilenceWatcher({ reader, find: options.findSilentProblems, report, limit: limits.objects });
  const fights = new WriteFights(report);
  const onlooker: Follower = {
    upsert(object, live) {
      silence.upsert(object, live, Date.now());
      if (live) fights.upsert(object, Date.now());
    },
    remove: (object) => silence.remove(object),
  };
  const kinds = new KindWatcher({ reader, watch, intake, tracker, onlooker, limits, namespaces });
  const leases = new LeaseTracker({ reader, intake, since, objects: () => tracker.objects() });
  const configEdits = new ConfigEdits({ reader, watch, intake, tracker, since, maxKeys: limits.configKeys, signal });

  let knowsWorkloads = false;
  let rediscoverAt = [Date.now() + DISCOVERY_INTERVAL];
  const ticker = setInterval(() => {
    const now = Date.now();
    tracker.tick(now);
    leases.tick(now);
    if (knowsWorkloads) void configEdits.tick(now);
    void silence.tick(now);
    if (rediscoverAt.every((time) => time > now)) return;
    rediscoverAt = rediscoverAt.filter((time) => time > now);
    if (rediscoverAt.length === 0) rediscoverAt.push(now + DISCOVERY_INTERVAL);
    void kinds.refresh();
  }, SECOND);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    kinds.stop();
  });

  const definitionsChanged = (): void => {
    rediscoverAt = [...rediscoverAt.slice(0, 1), ...REDISCOVERY_DELAYS.map((delay) => Date.now() + delay)];
  };
  const definitions = follow(
    watch,
    builtInResource("CustomResourceDefinition"),
    { upsert: (_, live) => live && definitionsChanged(), remove: definitionsChanged },
    { signal, metadataOnly: true, purpose: "new kinds" },
  );
  const permissions = watchRbac(watch, new RbacTracker((mark) => intake.mark(mark), since), signal);
  const backends = watchBackends(watch, silence, onlooker, signal);
  const objects = kinds.refresh();
  void objects.then(() => {
    knowsWorkloads = true;
  });
  await within(LONGEST_WAIT_FOR_OWNERS, objects);

  await within(
    LONGEST_WAIT_FOR_OWNERS,
    follow(
      watch,
      builtInResource("Lease"),
      { upsert: (lease) => leases.upsert(lease, Date.now()), remove: (lease) => leases.remove(lease) },
      { signal, fieldSelector: "metadata.namespace!=kube-node-lease", purpose: "renewals" },
    ),
  );
  const initWaits = watchInitWaits(watch, tracker.statusProblems, signal);
  const events = watchEvents(watch, signal, (entry) => {
    leases.noticeElection(entry);
    if (entry.object) kinds.noticeObject(entry.object);
    if (entry.time === null || entry.time >= since) intake.observe(entry);
  });

  await Promise.all([definitions, permissions, backends, objects, initWaits, events]);
  if (signal.aborted) return;
  tracker.statusProblems.allowRestatements(Date.now());
  await silence.begin(Date.now());
}

/** A list comes in order of name, so it is passed on in order of time once it is whole. */
async function watchEvents(watch: Watch, signal: AbortSignal, report: (entry: Entry) => void): Promise<void> {
  const listed: Entry[] = [];
  const flush = (): void => {
    for (const entry of listed.splice(0).sort((a, b) => (a.time ?? 0) - (b.time ?? 0))) report(entry);
  };
  const upsert = (event: KubeObject, live: boolean): void => {
    const entry = entryFromEvent(event);
    if (entry) listed.push(entry);
    if (live || listed.length >= EVENTS_SORTED_AT_ONCE) flush();
  };
  await follow(watch, builtInResource("Event"), { upsert }, { signal });
  if (!signal.aborted) flush();
}

async function watchRbac(watch: Watch, rbac: RbacTracker, signal: AbortSignal): Promise<void> {
  const roles: Follower = {
    upsert: (role, live) => rbac.upsertRole(role, live, Date.now()),
    remove: (role) => rbac.removeRole(role, Date.now()),
  };
  const bindings: Follower = {
    upsert: (binding, live) => rbac.upsertBinding(binding, live, Date.now()),
    remove: (binding) => rbac.removeBinding(binding, Date.now()),
  };
  const options = { signal, purpose: "changes" };
  await Promise.all([
    follow(watch, builtInResource("Role"), roles, options),
    follow(watch, builtInResource("ClusterRole"), roles, options),
    follow(watch, builtInResource("RoleBinding"), bindings, options),
    follow(watch, builtInResource("ClusterRoleBinding"), bindings, options),
  ]);
  rbac.markEarlierEdits();
}

async function watchBackends(
  watch: Watch,
  silence: SilenceWatcher,
  users: Follower,
  signal: AbortSignal,
): Promise<void> {
  const slices: Follower = {
    upsert: (slice) => silence.upsertSlice(slice),
    remove: (slice) => silence.removeSlice(slice),
  };
  const options = { signal, purpose: "backends" };
  await Promise.all([
    follow(watch, builtInResource("EndpointSlice"), slices, options),
    follow(watch, builtInResource("ValidatingWebhookConfiguration"), users, options),
    follow(watch, builtInResource("MutatingWebhookConfiguration"), users, options),
  ]);
}

/** Waits for a task, but no longer than this. */
async function within(limit: number, task: Promise<void>): Promise<void> {
  await Promise.race([task, new Promise((resolve) => setTimeout(resolve, limit).unref())]);
}
