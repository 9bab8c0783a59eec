import type { ClusterReader } from "@/lib/model/cluster";
import { UserError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import { sameObject } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import { nodesOf } from "@/lib/model/trace-nodes";
import type { Tracer } from "@/lib/model/tracing";
import type { Witnesses } from "@/lib/trace/evidence";
import { findObjects } from "@/lib/trace/find-objects";
import { locate } from "@/lib/trace/locate";
import { traceObject } from "@/lib/trace/trace";
import { notingReader } from "./noting-reader";

/** Every open page asks again and again. A list of a whole cluster costs the most, and is reused the longest. */
const REUSED_FOR = { inNamespace: SECOND, everywhere: 10 * SECOND };
const MOST_REUSED = 1000;

/** Forgets each answer soon after it has come, so that it holds no memory while nobody is looking. */
function reusing(cluster: ClusterReader): ClusterReader {
  const answers = new Map<string, Promise<unknown>>();
  function reused<T>(question: unknown[], lifetime: Millis, ask: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(question);
    if (answers.size >= MOST_REUSED) return ask();
    if (!answers.has(key))
      answers.set(
        key,
        ask().finally(() => setTimeout(() => answers.delete(key), lifetime).unref()),
      );
    return answers.get(key) as Promise<T>;
  }
  return {
    ...cluster,
    get: (ref) => reused([ref], REUSED_FOR.inNamespace, () => cluster.get(ref)),
    list: (query, options) =>
      reused([query, options], options?.namespace ? REUSED_FOR.inNamespace : REUSED_FOR.everywhere, () =>
        cluster.list(query, options),
      ),
    logTail: (address) => reused([address], REUSED_FOR.inNamespace, () => cluster.logTail(address)),
    reviewAccess: (question) => reused([question], REUSED_FOR.everywhere, () => cluster.reviewAccess(question)),
  };
}

interface TracerOptions extends Pick<Witnesses, "scope" | "reader" | "classifier"> {
  records(): IncidentRecord[];
  /** Those that are collected; none means all. */
  namespaces: string[];
  now?(): Millis;
}

/** Traces the objects of a cluster that is being collected, with what its incidents know. */
export function createTracer({ namespaces, now = Date.now, ...options }: TracerOptions): Tracer {
  const cluster = reusing(options.reader);
  return {
    async trace(asked, hidden) {
      const { reader, read } = notingReader(cluster, hidden);
      const ref = await locate(reader, asked).catch((error: unknown) =>
        error instanceof UserError ? error : Promise.reject(error),
      );
      if (ref instanceof UserError) return { refusal: ref.message };
      if (ref.namespace && namespaces.length > 0 && !namespaces.includes(ref.namespace))
        return { refusal: `This Retrace was started with -n, and does not follow the namespace ${ref.namespace}.` };
      const records = options.records().filter(({ id }) => !hidden.incidents.includes(id));
      const trace = await traceObject(ref, { ...options, reader, records, now: now() });
      const refs = nodesOf(trace.root).map((node) => node.ref);
      const names = new Set(refs.map(({ name }) => name));
      const used = records.filter(({ resources }) =>
        resources.some(({ ref }) => names.has(ref.name) && refs.some((one) => sameObject(one, ref))),
      );
      return { trace, read: { ...read(), incidents: used.map(({ id }) => id) } };
    },
    findObjects: (wanted) => findObjects(cluster, wanted, namespaces),
  };
}
