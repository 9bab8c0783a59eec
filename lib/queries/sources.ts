import type { Source } from "@/lib/model/inventory";
import { CONNECTION, outageAmong, sightOf, sightOfSource, VIEWER } from "@/lib/model/sight";
import { formatDuration, SECOND, toRfc3339 } from "@/lib/model/time";
import type { ClusterStatus, SourceView } from "@/lib/model/views";
import { readSources, type StoredScope } from "@/lib/storage/inventory";
import { labelOf } from "./incident-view";
import { canReadWorkload, filterAsync, type ViewerStore } from "./viewer-store";

/** A collector commits every 3 s, even when nothing happens. */
const ABANDONED_AFTER = 12 * SECOND;
const CONNECTS_WITHIN = 8 * SECOND;

type Link = Pick<Source, "state" | "detail">;

export async function listSources(viewerStore: ViewerStore): Promise<SourceView[]> {
  return (await readSight(viewerStore)).flatMap(({ sources }) => sources);
}

export async function listClusters(viewerStore: ViewerStore): Promise<ClusterStatus[]> {
  return (await readSight(viewerStore)).map(({ cluster }) => cluster);
}

/** The stored scopes, and one for each context that has never been reached, and so has no key of its own yet. */
export function knownScopes({ index, collection }: ViewerStore): Map<string, StoredScope> {
  const scopes = new Map(index.scopes);
  for (const { name } of collection?.unreached ?? []) {
    const isStored = [...index.scopes.values()].some((scope) => scope.type === "cluster" && scope.name === name);
    if (!isStored) scopes.set(`context:${name}`, { key: `context:${name}`, name, type: "cluster", seenAt: 0 });
  }
  return scopes;
}

/** Every cluster with its sources, as they stand now for this viewer. */
export async function readSight(
  viewerStore: ViewerStore,
): Promise<{ cluster: ClusterStatus; sources: SourceView[] }[]> {
  const { sql, access, collection } = viewerStore;
  const stored = await readSources(sql);
  const known = [...knownScopes(viewerStore).values()].filter(({ key }) => access.knowsOf(key));
  return Promise.all(
    known.map(async (scope) => {
      const own = stored.flatMap(([key, source]) => (key === scope.key ? source : []));
      const link = scope.type === "cluster" ? missingLink(viewerStore, scope) : undefined;
      const sources = await narrowed(viewerStore, scope, withLink(own, link));
      const isRetired = link?.state === "ended" && !collection?.sharesStore;
      return {
        cluster: { ...statusOf(scope, sources), ...(isRetired && { retired: true }) },
        sources: sources.map((source) => sourceView(scope, source)),
      };
    }),
  );
}

/** The state of the connection where no collector is at work to report it, so that stored states cannot be believed. */
function missingLink({ collection, now }: ViewerStore, { name, seenAt }: StoredScope): Link | undefined {
  // A later commit is by another process, which does reach the cluster.
  const unreached = collection?.unreached.find((context) => context.name === name && context.since >= seenAt);
  if (unreached?.problem) return { state: "retrying", detail: unreached.problem };
  if (unreached && now - unreached.since < CONNECTS_WITHIN) {
    return { state: "connecting", detail: `Connecting to ${name}.` };
  }
  if (unreached) return { state: "retrying", detail: `The API server of ${name} has not answered yet.` };
  if (now - seenAt < ABANDONED_AFTER) return undefined;
  const detail = `Nothing has collected ${name} for ${formatDuration(now - seenAt)}, so its incidents are as they were then.`;
  return { state: "ended", detail };
}

/** No stream is better off than the connection that carries it, whatever it last reported. */
function withLink(sources: Source[], link: Link | undefined): Source[] {
  const connection = link ?? sources.find(({ id }) => id === CONNECTION);
  if (!connection || connection.state === "streaming") return sources;
  const { state, detail } = connection;
  const sight = state === "connecting" ? "behind" : "not-reading";
  const isCutOff = (source: Source): boolean =>
    link !== undefined || (source.type !== "limit" && source.state !== "ended" && source.state !== "forbidden");
  // One that has failed by itself knows why.
  const reasonOf = (source: Source): string | undefined =>
    !link && source.state === state ? source.detail : undefined;
  const carried = (source: Source): Source =>
    isCutOff(source) ? { ...source, state, sight, detail: reasonOf(source), readIn: undefined } : source;
  return [
    { id: CONNECTION, type: "cluster", name: "API server", state, sight, detail, gaps: [] },
    ...sources.filter(({ id, type }) => id !== CONNECTION && !(link && type === "limit")).map(carried),
  ];
}

async function narrowed({ access }: ViewerStore, { key, type }: StoredScope, sources: Source[]): Promise<Source[]> {
  if (!access.viewer || (await access.canRead(key, { kind: "Pod" }))) return sources;
  const visible = await filterAsync(
    sources,
    async ({ namespace, name }) => !namespace || canReadWorkload(access, key, { namespace, name }),
  );
  // What is said of a watch or a limit can name any namespace or pod.
  const worded = visible.map((source) =>
    source.namespace ? source : { ...source, detail: undefined, readIn: undefined, gaps: [] },
  );
  if (type !== "cluster") return worded;
  const detail = `Whatever ${access.viewer.name} may not read in the cluster is left out.`;
  return [...worded, { id: VIEWER, type: "cluster", name: "Your rights", state: "capped", detail, gaps: [] }];
}

function statusOf({ key, name, type }: StoredScope, sources: Source[]): ClusterStatus {
  const cluster = { key, name, type, ...sightOf(sources) };
  if (type !== "cluster") return { ...cluster, state: "ended", sight: null };
  const streams = sources.filter((source) => source.type === "watch" || source.type === "log");
  const having = (state: Source["state"]): Source | undefined => streams.find((source) => source.state === state);
  if (cluster.sight === "not-reading") {
    const isEnded = sources.some(({ id, state }) => id === CONNECTION && state === "ended");
    const state = isEnded ? "ended" : outageAmong(sources) ? "retrying" : having("failed") ? "failed" : "forbidden";
    return { ...cluster, state, detail: cluster.blindSpots[0] };
  }
  if (having("streaming")) return { ...cluster, state: "streaming" };
  // A command's output, with no cluster beside it, has an end.
  if (streams.length > 0 && streams.every(({ state }) => state === "ended"))
    return { ...cluster, state: "ended", sight: null };
  return { ...cluster, state: "connecting", sight: "behind", blindSpots: [`Connecting to ${name}.`] };
}

function sourceView(scope: StoredScope, { lastLineAt, gaps, ...source }: Source): SourceView {
  return {
    ...source,
    sight: sightOfSource(source),
    cluster: labelOf(scope),
    lastLineAt: toRfc3339(lastLineAt),
    gaps: gaps.map(({ from, to, reason }) => ({ from: toRfc3339(from), to: toRfc3339(to), reason })),
  };
}
