/** How well Retrace sees a source or a cluster. Pages, commands, MCP and metrics all take their word from here. */
import { SIGHTS, type Sight, type Source } from "./inventory";
import { someOf } from "./some-of";
import type { ClusterStatus } from "./views";

/** The id of the source that stands for the route to a cluster's API server. */
export const CONNECTION = "connection";
/** The id of the source that stands for what a signed-in viewer may not see. */
export const VIEWER = "viewer";
export const NOTHING_ALLOWED = "These credentials may not read anything that Retrace follows.";

const KINDS_NAMED = 12;
const BY_STATE: Record<Source["state"], Sight> = {
  connecting: "behind",
  streaming: "reading",
  ended: "reading",
  capped: "partly-hidden",
  retrying: "not-reading",
  forbidden: "not-reading",
  failed: "not-reading",
};

type Reported = Pick<Source, "id" | "type" | "name" | "state" | "sight" | "detail" | "readIn">;

export interface SightReport {
  sight: Sight;
  /** What is not seen and why, one sentence each. It is empty exactly when the sight is `reading`. */
  blindSpots: string[];
}

/** What an answer says of how it was read. Only a running Retrace gives the `sight`. */
export type Seen = Pick<SightReport, "blindSpots"> & Partial<SightReport>;

export function sightOfSource({ sight, state }: Pick<Source, "state" | "sight">): Sight {
  return sight ?? BY_STATE[state];
}

export function worstSight(sights: Sight[]): Sight {
  return SIGHTS.findLast((sight) => sights.includes(sight)) ?? "reading";
}

/** The state of whatever these sources make up: a cluster, its events, or one controller's log. */
export function sightOf(sources: Reported[]): SightReport {
  const outage = outageAmong(sources);
  if (outage) return { sight: "not-reading", blindSpots: [outage] };
  // Each new pod's log takes a moment to open, and loses nothing by it.
  const troubled = sources.filter(
    (source) => sightOfSource(source) !== "reading" && !(source.type === "log" && source.state === "connecting"),
  );
  const blindSpots = describe(troubled);
  const streams = sources.filter(({ type, state }) => (type === "log" || type === "watch") && state !== "ended");
  if (streams.length > 0 && streams.every((source) => sightOfSource(source) === "not-reading")) {
    const isLockedOut = streams.every(({ state }) => state === "forbidden") && streams.filter(isWatch).length > 1;
    return { sight: "not-reading", blindSpots: isLockedOut ? [NOTHING_ALLOWED, ...blindSpots] : blindSpots };
  }
  const sights = troubled.map(sightOfSource).map((sight) => (sight === "not-reading" ? "partly-hidden" : sight));
  return { sight: worstSight(sights), blindSpots };
}

/** A reading that is over cannot be behind, so its blind spots are enough to give its state. */
export function withSight({ sight, blindSpots }: Seen): SightReport {
  if (sight) return { sight, blindSpots };
  if (blindSpots.includes(NOTHING_ALLOWED)) return { sight: "not-reading", blindSpots };
  return { sight: blindSpots.length > 0 ? "partly-hidden" : "reading", blindSpots };
}

/** The clusters whose state is the server's. One that only an earlier run collected counts when there is no other. */
export function followedClusters(clusters: ClusterStatus[]): (ClusterStatus & { sight: Sight })[] {
  const all = clusters.flatMap(({ sight, ...cluster }) => (sight ? { ...cluster, sight } : []));
  return all.every(({ retired }) => retired) ? all : all.filter(({ retired }) => !retired);
}

/** Among several clusters, each sentence says whose it is. */
export function blindSpotsIn(clusters: ClusterStatus[]): string[] {
  return clusters.flatMap(({ name, blindSpots }) =>
    blindSpots.map((sentence) => (clusters.length > 1 ? `${name}: ${sentence}` : sentence)),
  );
}

/** Why a cluster cannot be reached: its connection is down, or half of its watches or more are failing. */
export function outageAmong(sources: Reported[]): string | undefined {
  const connection = sources.find((source) => source.id === CONNECTION && sightOfSource(source) === "not-reading");
  const watchesIn = (wanted: Source["state"]): Reported[] =>
    sources.filter((one) => isWatch(one) && one.state === wanted);
  const failing = watchesIn("retrying");
  const broken = connection ?? (failing.length >= watchesIn("streaming").length ? failing[0] : undefined);
  return broken && (broken.detail ?? "The cluster's API server cannot be read.");
}

function isWatch({ type }: Reported): boolean {
  return type === "watch";
}

/** The `view` role alone is refused a dozen kinds, so sources with the same trouble share one sentence. */
function describe(troubled: Reported[]): string[] {
  const alike = new Map<string, [Reported, ...Reported[]]>();
  for (const source of troubled) {
    const { type, state, readIn, detail } = source;
    const isShared = isWatch(source) && (state === "forbidden" || readIn);
    const key = `${type} ${state} ${isShared ? readIn : detail}`;
    alike.set(key, [...(alike.get(key) ?? []), source]);
  }
  return [...new Set([...alike.values()].map(describeAlike))];
}

function describeAlike(sources: [Reported, ...Reported[]]): string {
  const [{ type, state, detail, readIn }] = sources;
  // A second watch of a kind has its purpose after its name.
  const names = [...new Set(sources.map(({ name }) => name.replace(/ \(.*/, "")))].sort();
  if (type === "log") {
    return `The ${names.length > 1 ? "logs" : "log"} of ${someOf(names)}: ${detail ?? "Lines may be missing."}`;
  }
  if (readIn) return `Not allowed to list ${someOf(names)} outside ${someOf(readIn)}, so other namespaces are hidden.`;
  if (state === "forbidden" && (names.length > 1 || !detail)) {
    return `Not allowed to list ${someOf(names, KINDS_NAMED)}; grant list and watch on them.`;
  }
  return detail ?? `${state === "connecting" ? "Still waiting for" : "Not fully read:"} ${someOf(names)}.`;
}
