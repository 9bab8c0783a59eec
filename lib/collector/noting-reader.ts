import type { ClusterReader, Lookup } from "@/lib/model/cluster";
import { classKey, classOf, type ObjectClass } from "@/lib/model/ref";
import type { Reads } from "@/lib/model/tracing";

const HIDDEN = { state: "unreadable", reason: "You may not read this in the cluster." } as const;

/** A reader that notes what it has read, which decides who may see the result. It does not ask for what is `hidden`. */
export function notingReader(
  cluster: ClusterReader,
  hidden: Omit<Reads, "incidents"> = { objects: [], logs: [] },
): { reader: ClusterReader; read(): Omit<Reads, "incidents"> } {
  const hiddenKeys = new Set(hidden.objects.map(classKey));
  const [objects, logs] = [new Map<string, ObjectClass>(), new Set<string>()];

  async function noting<T>(asked: ObjectClass, ask: () => Promise<Lookup<T>>): Promise<Lookup<T>> {
    const objectClass = classOf(asked);
    if (hiddenKeys.has(classKey(objectClass))) return HIDDEN;
    const answer = await ask();
    if (answer.state !== "unreadable") objects.set(classKey(objectClass), objectClass);
    return answer;
  }

  return {
    read: () => ({ objects: [...objects.values()], logs: [...logs] }),
    reader: {
      ...cluster,
      get: (ref) => noting(ref, () => cluster.get(ref)),
      list: (query, options) => noting({ ...query, namespace: options?.namespace }, () => cluster.list(query, options)),
      reviewAccess: (question) =>
        noting({ kind: "RoleBinding", namespace: question.namespace }, () => cluster.reviewAccess(question)),
      async logTail(address) {
        if (hidden.logs.includes(address.namespace)) return HIDDEN;
        logs.add(address.namespace);
        return cluster.logTail(address);
      },
    },
  };
}
