import { isSecret } from "@/lib/diagnosis/live/bounded-reader";
import { countOf, unique } from "@/lib/diagnosis/prose";
import { edgesOf, standInFor } from "@/lib/ecosystems/edges";
import { findResource } from "@/lib/kube/api-resources";
import { contentEdges } from "@/lib/kube/edges/built-in";
import { type Edge, isNamed, type KindRef, type Selection } from "@/lib/kube/edges/edge";
import { pluralOf } from "@/lib/kube/kinds";
import { type ApiResource, type KubeObject, type Lookup, refOf } from "@/lib/model/cluster";
import type { Millis } from "@/lib/model/time";
import { type Loader, MOST_LISTED } from "./loader";
import { type Readiness, readinessOf } from "./readiness";

/** The most objects in one trace, and the most that one selection adds. Those that are not ready go first. */
const MOST_NODES = 500;
const MOST_SELECTED = 100;
const DEEPEST = 16;

export interface Link {
  edge: Edge;
  to: Vertex;
}

export interface Vertex {
  ref: KindRef;
  object?: KubeObject;
  readiness: Readiness;
  links: Link[];
  notes: string[];
  /** Something that bears on it could not be read. */
  isPartlyUnread?: boolean;
}

export interface GraphOptions {
  loader: Loader;
  served: ApiResource[];
  now: Millis;
  /** Corrects what an object's status says, by what else is known of it. */
  amend(object: KubeObject, readiness: Readiness): Readiness;
}

export function isReady({ readiness }: Vertex): boolean {
  return readiness.state === "ready";
}

/** Whether an edge can keep its object from being ready now. */
export function bears({ bearing }: Edge, from: Vertex): boolean {
  return bearing === "prerequisite" ? !isReady(from) : bearing !== "context";
}

/** A run that has gone is no loss. One that is still there is waited for, or else counts like any part. */
function withRunSettled({ edge, to }: Link, from: Vertex): Link[] {
  if (edge.bearing !== "run") return [{ edge, to }];
  const bearing = isReady(from) ? "part" : "prerequisite";
  return to.readiness.state === "missing" ? [] : [{ edge: { ...edge, bearing }, to }];
}

function keyOf({ group = "", kind, namespace = "", name }: KindRef): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** The objects that one object waits for, each read once. What cannot hold it up is read, and not followed. */
export class Graph {
  private readonly vertices = new Map<string, Vertex>();
  private readonly followed = new Set<Vertex>();

  constructor(private readonly options: GraphOptions) {}

  async start(ref: KindRef): Promise<Vertex> {
    const standIn = standInFor(ref);
    const root = await this.judge(
      ref,
      standIn ? { state: "found", value: standIn } : await this.options.loader.get(ref),
    );
    if (standIn)
      root.readiness = { state: "ready", summary: "is known by the objects that it installed", isBare: true };
    this.vertices.set(keyOf(root.ref), root);
    await this.follow([root]);
    if (root.object) await this.extend(root, contentEdges(root.object));
    if (standIn && root.links.length === 0 && !root.isPartlyUnread)
      root.readiness = { state: "missing", summary: "has no objects" };
    return root;
  }

  /** Adds edges that the object itself does not show, and follows them. */
  async extend(from: Vertex, edges: Edge[]): Promise<void> {
    await this.follow(await this.link(from, edges));
  }

  /** Level by level, so that the loader sees a level's questions together. What is not ready gets the bounds' room first. */
  private async follow(start: Vertex[]): Promise<void> {
    let waiting = start.map((vertex) => ({ vertex, depth: 0 }));
    while (waiting.length > 0) {
      const stuck = waiting.filter(({ vertex }) => !isReady(vertex));
      const level = stuck.length > 0 ? stuck : waiting;
      waiting = stuck.length > 0 ? waiting.filter(({ vertex }) => isReady(vertex)) : [];
      const below = await Promise.all(
        level.map(async ({ vertex, depth }) =>
          (await this.expand(vertex, depth)).map((next) => ({ vertex: next, depth: depth + 1 })),
        ),
      );
      waiting.push(...below.flat());
    }
  }

  private async expand(vertex: Vertex, depth: number): Promise<Vertex[]> {
    const { object, readiness, notes } = vertex;
    if (!object || this.followed.has(vertex)) return [];
    this.followed.add(vertex);
    if (depth >= DEEPEST) {
      notes.push(`The trace goes no deeper than ${DEEPEST} objects.`);
      return [];
    }
    const { edges, unsearched } = edgesOf(object, this.options.served, isReady(vertex));
    if (unsearched > 0)
      notes.push(`${countOf(unsearched, "custom kind")} of other products were not searched for what it owns.`);
    return this.link(vertex, [...edges, ...(readiness.edges ?? [])]);
  }

  /** Returns the objects to follow next. */
  private async link(from: Vertex, edges: Edge[]): Promise<Vertex[]> {
    const reached = (await Promise.all(edges.map((edge) => this.reach(from, edge))))
      .flat()
      .flatMap((link) => withRunSettled(link, from));
    const known = new Set([from.ref, ...from.links.map(({ to }) => to.ref)].map(keyOf));
    const byWeight = reached.toSorted((a, b) => Number(bears(b.edge, from)) - Number(bears(a.edge, from)));
    const fresh = unique(byWeight, ({ to }) => keyOf(to.ref)).filter(({ to }) => !known.has(keyOf(to.ref)));
    const worstFirst = fresh.toSorted((a, b) => Number(isReady(a.to)) - Number(isReady(b.to)));
    const links = worstFirst.flatMap(({ edge, to }) => {
      const vertex = this.vertices.get(keyOf(to.ref)) ?? (this.vertices.size < MOST_NODES ? to : undefined);
      if (vertex) this.vertices.set(keyOf(to.ref), vertex);
      return vertex ? { edge, to: vertex } : [];
    });
    if (links.length < fresh.length)
      from.notes.push(
        `A trace holds ${MOST_NODES} objects, so ${fresh.length - links.length} of its own are left out.`,
      );
    from.links.push(...links);
    const bearing = links.filter(({ edge }) => bears(edge, from)).map(({ to }) => to);
    from.isPartlyUnread ||= bearing.some(({ ref, readiness }) => readiness.state === "unread" && !isSecret(ref));
    // So is a Service whose endpoints are hidden.
    from.isPartlyUnread ||= bearing.some(
      ({ ref, readiness }) => readiness.state === "unknown" && ref.kind === "Service",
    );
    return bearing;
  }

  private async reach(from: Vertex, edge: Edge): Promise<Link[]> {
    if (isNamed(edge.to)) {
      const ref = this.placed(edge.to);
      return [
        { edge, to: this.vertices.get(keyOf(ref)) ?? (await this.judge(ref, await this.options.loader.get(ref))) },
      ];
    }
    const selected = await this.select(from, edge, edge.to);
    if (selected.length > 0 || !edge.otherwise) return selected.map((to) => ({ edge, to }));
    return (await Promise.all(edge.otherwise.map((other) => this.reach(from, other)))).flat();
  }

  private async select(from: Vertex, edge: Edge, selection: Selection): Promise<Vertex[]> {
    const { objects, isCut, unread } = await this.options.loader.select(selection);
    const plural = pluralOf(selection.kind);
    if (unread && bears(edge, from)) {
      from.isPartlyUnread = true;
      from.notes.push(unread);
    }
    if (isCut) from.notes.push(`Only the first ${MOST_LISTED.toLocaleString("en-US")} ${plural} were read.`);
    const judged = await Promise.all(objects.map((value) => this.judge(refOf(value), { state: "found", value })));
    const left = judged.sort((a, b) => Number(isReady(a)) - Number(isReady(b))).splice(MOST_SELECTED);
    const unready = left.filter((vertex) => !isReady(vertex)).length;
    if (left.length > 0)
      from.notes.push(
        `${left.length.toLocaleString("en-US")} more ${plural} are left out, of which ${unready.toLocaleString("en-US")} are not ready.`,
      );
    return judged;
  }

  /** A reference that was read from an object or an error may lack its group, or give a namespace to a kind that has none. */
  private placed(ref: KindRef): KindRef {
    const { group = findResource(this.options.served, ref)?.group, kind, namespace, name } = ref;
    const isNamespaced = findResource(this.options.served, ref)?.namespaced !== false;
    return { ...(group && { group }), kind, ...(namespace && isNamespaced && { namespace }), name };
  }

  private async judge(ref: KindRef, lookup: Lookup<KubeObject>): Promise<Vertex> {
    const blank = { ref, links: [], notes: [] };
    if (lookup.state === "absent") return { ...blank, readiness: { state: "missing", summary: "does not exist" } };
    if (lookup.state === "unreadable") {
      const why = isSecret(ref)
        ? { summary: "is never read" }
        : { summary: "could not be read", message: lookup.reason };
      return { ...blank, readiness: { state: "unread", ...why } };
    }
    const { loader, now, amend } = this.options;
    const object = lookup.value;
    return { ...blank, ref: refOf(object), object, readiness: amend(object, await readinessOf(object, loader, now)) };
  }
}
