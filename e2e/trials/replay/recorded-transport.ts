import { ClusterRequestError } from "@/lib/cluster/request-error";
import { whenAborted } from "@/lib/cluster/signals";
import type { ReadOptions, Transport } from "@/lib/cluster/transport";
import { type AccessQuestion, type ApiResource, groupOf, type KubeObject } from "@/lib/model/cluster";
import type { RecordedCluster } from "./recorded-cluster";

type StreamHandlers = Parameters<Transport["stream"]>[1];

const RESOURCE_PATH = /^\/(?:api|apis\/([^/]+))\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?(\/log)?$/;

/** Answers Retrace's requests as the recorded API server would, so that all above the socket is the real code. */
export class RecordedTransport implements Pick<Transport, "json" | "review" | "stream" | "cutSilentSince"> {
  constructor(private readonly cluster: RecordedCluster) {}

  get heardAt(): number {
    return Date.now();
  }

  async json<T>(path: string, { accept }: ReadOptions = {}): Promise<T> {
    if (path === "/api" || path === "/apis") return discoveryOf(this.cluster.served, path === "/api") as T;
    const { name, selects } = this.parse(path);
    const items = this.cluster.all().filter(selects);
    if (name && items.length === 0) throw new ClusterRequestError("The API server answered 404.", 404);
    const list = {
      metadata: { resourceVersion: String(this.cluster.changes.length) },
      items: items.map((item) => asAccepted(item, accept)),
    };
    return structuredClone(name ? list.items[0] : list) as T;
  }

  async review<T>(_kind: string, spec: object): Promise<T> {
    const { user, resourceAttributes } = spec as { user: string; resourceAttributes: AccessQuestion };
    const allowed = this.cluster.allows({ ...resourceAttributes, user });
    if (allowed === undefined) throw new ClusterRequestError("The recording does not hold the answer to this review.");
    return { allowed } as T;
  }

  async stream(path: string, handlers: StreamHandlers, { signal, accept }: ReadOptions): Promise<void> {
    const { namespace, name, isLog, query, selects } = this.parse(path);
    if (!isLog) {
      const from = Number(query.get("resourceVersion"));
      return this.send(this.cluster.changes, from, handlers, signal, ({ type, object, before }) => {
        // An object that leaves the selection is deleted from it.
        const seenAs = selects(object) ? type : before && selects(before) && "DELETED";
        return seenAs ? `${JSON.stringify({ type: seenAs, object: asAccepted(object, accept) })}\n` : "";
      });
    }
    const address = { namespace, pod: name, container: query.get("container"), previous: query.has("previous") };
    const tailLines = Number(query.get("tailLines"));
    // To a follower, all the runs of a container are served as one log.
    const whole = address.previous ? undefined : this.cluster.logOf(`${namespace}/${name}/${address.container}`);
    const lines = tailLines > 1 ? this.cluster.runOf(address) : whole;
    if (!lines) throw new ClusterRequestError("The API server answered 400.", 400);
    const from = tailLines ? Math.max(lines.length - tailLines, 0) : 0;
    const since = Date.parse(query.get("sinceTime") ?? "") || 0;
    return this.send(lines, from, handlers, query.has("follow") ? signal : undefined, ({ at, text }) =>
      at >= since ? `${new Date(at).toJSON()} ${text}\n` : "",
    );
  }

  cutSilentSince(): void {}

  /** Sends a list from an index on and, given a signal, what is added to it until the abort. */
  private async send<T>(
    items: T[],
    from: number,
    { opened, data }: StreamHandlers,
    until: AbortSignal | undefined,
    format: (item: T) => string,
  ): Promise<void> {
    let sent = from;
    const flush = (): void => {
      if (sent === items.length) return;
      const text = items.slice(sent).map(format).join("");
      sent = items.length;
      if (text) data(Buffer.from(text));
    };
    opened?.(200);
    flush();
    if (!until) return;
    this.cluster.listeners.add(flush);
    await whenAborted(until);
    this.cluster.listeners.delete(flush);
    until.throwIfAborted();
  }

  private parse(path: string) {
    const { pathname, searchParams: query } = new URL(path, "https://recorded");
    const [, group = "", namespace, plural, name, log] = RESOURCE_PATH.exec(decodeURIComponent(pathname)) ?? [];
    const kind = this.cluster.served.find((served) => served.group === group && served.plural === plural)?.kind;
    if (!kind) throw new ClusterRequestError("The API server answered 404.", 404);
    const selects = (object: KubeObject): boolean =>
      object.kind === kind &&
      groupOf(object.apiVersion) === group &&
      (!namespace || object.metadata.namespace === namespace) &&
      (!name || object.metadata.name === name) &&
      satisfies(query.get("labelSelector"), (key) => object.metadata.labels?.[key]) &&
      satisfies(query.get("fieldSelector"), (key) => key.split(".").reduce(fieldOf, object));
    return { namespace, name, isLog: log !== undefined, query, selects };
  }
}

function fieldOf(value: unknown, key: string): unknown {
  return (value as Record<string, unknown> | undefined)?.[key];
}

function satisfies(selector: string | null, read: (key: string) => unknown): boolean {
  return (selector?.split(",") ?? []).every((term) => {
    const [key = "", operator, value] = term.split(/(!=|==?)/);
    if (!operator) return read(key) !== undefined;
    return (String(read(key) ?? "") === value) !== (operator === "!=");
  });
}

function asAccepted(object: KubeObject, accept: string | undefined): KubeObject {
  const { apiVersion, kind, metadata } = object;
  return accept?.includes("PartialObjectMetadata") ? { apiVersion, kind, metadata } : object;
}

function discoveryOf(served: ApiResource[], core: boolean): object {
  const items = served
    .filter(({ group }) => (group === "") === core)
    .map(({ group, version, kind, plural, namespaced, shortNames, verbs, subresources }) => {
      const resource = {
        resource: plural,
        responseKind: { kind },
        scope: namespaced ? "Namespaced" : "Cluster",
        shortNames,
        verbs,
        subresources: subresources.map((subresource) => ({ subresource })),
      };
      return { metadata: { name: group }, versions: [{ version, resources: [resource] }] };
    });
  return { items };
}
