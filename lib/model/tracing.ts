/** What passes between a page's request and the collector that can reach the cluster. */
import type { ObjectClass, Ref } from "./ref";
import type { Trace } from "./views";

/** What an answer was made from. */
export interface Reads {
  objects: ObjectClass[];
  /** The namespaces whose pods' logs were read. */
  logs: string[];
  incidents: string[];
}

export interface Tracer {
  /** The kind may be spelled in any of kubectl's ways. Nothing that is `hidden` is read. */
  trace(object: Ref & { kind: string }, hidden: Reads): Promise<{ trace: Trace; read: Reads } | { refusal: string }>;
  /** Objects whose name contains some text, of one kind or else of the usual ones. */
  findObjects(wanted: Partial<Ref> & Pick<Ref, "name">): Promise<Ref[]>;
}

/** The tracer of any cluster, by its key. It gives undefined while no collector of that cluster answers. */
export type Tracers = {
  [Method in keyof Tracer]: (
    scope: string,
    ...args: Parameters<Tracer[Method]>
  ) => Promise<Awaited<ReturnType<Tracer[Method]>> | undefined>;
};
