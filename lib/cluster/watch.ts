import type { ApiResource, KubeObject, Watch, WatchHandlers } from "@/lib/model/cluster";
import { MINUTE, SECOND } from "@/lib/model/time";
import { qualifiedPlural } from "./api-resources";
import { pause, RequestBackoff } from "./backoff";
import { Cap, type SourceIntake } from "./cap";
import type { Connection } from "./connection";
import { Mirror } from "./mirror";
import { readableNamespaces } from "./readable-namespaces";
import { statusOf } from "./request-error";
import { childController } from "./signals";
import { describeScopes, type ScopeState, WHOLE_CLUSTER } from "./watch-source";

const MAX_WATCHES = 400;

type WatchOptions = Parameters<Watch>[2];

interface Shared {
  connection: Connection;
  intake: SourceIntake;
  namespaces: string[];
  readable(): Promise<string[]>;
  cap: Cap;
  sourceIds: Set<string>;
}

/** With no `namespaces`, all that are allowed are watched. */
export function createWatch(
  connection: Connection,
  { namespaces, intake, maxWatches = MAX_WATCHES }: { namespaces: string[]; intake: SourceIntake; maxWatches?: number },
): Watch {
  const shared: Shared = {
    connection,
    intake,
    namespaces: [...new Set(namespaces)],
    readable: readableNamespaces(connection, namespaces),
    cap: new Cap(intake, {
      id: "limit/watches",
      noun: "watches",
      size: maxWatches,
      advice: "name fewer namespaces with -n",
    }),
    sourceIds: new Set(),
  };
  return (resource, handlers, options) => {
    if (!options.signal.aborted) new KindWatch(shared, resource, handlers, options).start();
  };
}

/** One kind, watched in the widest scopes that are allowed. Refusals are tried again, since rights are granted later. */
class KindWatch {
  private readonly mirror: Mirror;
  private readonly scopes = new Map<string, ScopeState>();
  private readonly signal: AbortSignal;
  private readonly name: string;
  private readonly id: string;
  /** The watches in single namespaces, which stand in while the whole cluster is refused. */
  private standIns?: AbortController;
  private lastReport = "";
  private synced = false;

  constructor(
    private readonly shared: Shared,
    private readonly resource: ApiResource,
    private readonly handlers: WatchHandlers,
    private readonly options: WatchOptions,
  ) {
    const { transport, cache } = shared.connection;
    const noting =
      (handle: "upsert" | "remove") =>
      (object: KubeObject): void => {
        cache.noteChange({ resource, namespace: object.metadata.namespace, name: object.metadata.name });
        handlers[handle](object);
      };
    this.mirror = new Mirror(transport, resource, { upsert: noting("upsert"), remove: noting("remove") });
    this.signal = childController(options.signal).signal;
    this.name = qualifiedPlural(resource) + (options.purpose ? ` (${options.purpose})` : "");
    this.id = `watch/${this.name}`;
    for (let copy = 2; shared.sourceIds.has(this.id); copy++) this.id = `watch/${this.name}/${copy}`;
  }

  start(): void {
    const { namespaces, sourceIds, intake } = this.shared;
    sourceIds.add(this.id);
    this.signal.addEventListener("abort", () => {
      sourceIds.delete(this.id);
      intake.removeSource(this.id);
    });
    const narrowed = this.resource.namespaced && namespaces.length > 0 && !this.options.everywhere;
    this.add(narrowed ? namespaces : [WHOLE_CLUSTER], this.signal);
  }

  private add(scopes: string[], signal: AbortSignal): void {
    const added = scopes.filter((scope) => !this.scopes.has(scope));
    for (const scope of added) this.scopes.set(scope, { state: "connecting" });
    for (const scope of added) void this.keepWatching(scope, signal);
    this.report();
  }

  private async keepWatching(scope: string, signal: AbortSignal): Promise<void> {
    const { cap, connection } = this.shared;
    const { labelSelector, fieldSelector, metadataOnly } = this.options;
    const selection = { namespace: scope || undefined, labelSelector, fieldSelector, metadataOnly };
    const setWatching = (isOpen: boolean): void => {
      const subject = { resource: this.resource, namespace: selection.namespace };
      connection.cache.setWatching(subject, selection, isOpen && !labelSelector && !fieldSelector);
    };
    const update = (state: ScopeState): void => {
      if (signal.aborted) return;
      setWatching(state.state === "streaming");
      if (scope === WHOLE_CLUSTER && state.state === "streaming") this.dismissStandIns();
      this.scopes.set(scope, state);
      this.report();
    };
    const backoff = new RequestBackoff(10 * SECOND, 5 * MINUTE);
    while (!signal.aborted) {
      if (cap.full) update({ state: "capped" });
      const name = scope ? `${this.name} in ${scope}` : this.name;
      const error = await cap.run(name, signal, () => this.mirror.run(selection, update, signal));
      if (scope === WHOLE_CLUSTER && this.resource.namespaced && statusOf(error) === 403) {
        this.standIns ??= childController(signal);
        this.add(await this.shared.readable(), this.standIns.signal);
      }
      update({ state: "refused", error });
      await pause(backoff.next(), signal);
    }
    setWatching(false);
  }

  private dismissStandIns(): void {
    this.standIns?.abort();
    this.standIns = undefined;
    this.scopes.clear();
  }

  private report(): void {
    if (this.signal.aborted) return;
    const summary = describeScopes(qualifiedPlural(this.resource), this.scopes);
    const report = JSON.stringify(summary);
    if (report !== this.lastReport)
      this.shared.intake.reportSource({ id: this.id, type: "watch", name: this.name, ...summary, gaps: [] });
    this.lastReport = report;
    // A list that fails counts too, or one broken conversion webhook would hold up everything that waits for lists.
    if (this.synced || [...this.scopes.values()].some(({ state }) => state === "connecting")) return;
    this.synced = true;
    queueMicrotask(() => this.handlers.synced?.());
  }
}
