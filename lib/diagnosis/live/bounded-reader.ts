import type { ClusterReader, KindQuery, Lookup } from "@/lib/model/cluster";

export const OUT_OF_READS = "This round has used its share of reads; a later one goes on.";
const LIST_LIMIT = 500;
/** A dump gets one round, and reads of it load no server. */
const DUMP_ROUNDS = 200;
const NO_SECRETS = "Retrace never reads Secrets.";

export function isSecret({ group, kind }: Partial<KindQuery>): boolean {
  return !group && /^secrets?$/i.test(kind ?? "");
}

/** A list that reached the limit may have been cut short, so it cannot show that something is absent. */
export function isWhole(items: unknown[]): boolean {
  return items.length < LIST_LIMIT;
}

const REFUSED = /cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?/;

/** Puts the missing right in place of the API server's long refusal. */
function plainly<T>(lookup: Lookup<T>): Lookup<T> {
  const [, verb, resource, group, namespace] = (lookup.state === "unreadable" && REFUSED.exec(lookup.reason)) || [];
  if (!verb) return lookup;
  const where = namespace ? `in the namespace ${namespace}` : "at cluster scope";
  return {
    state: "unreadable",
    reason: `Retrace is not allowed to ${verb} ${resource}${group && `.${group}`} ${where}.`,
  };
}

/** A reader for one round: it asks each question once, and at most `budget` of them. */
export function boundedReader(cluster: ClusterReader, budget: number, whenSpent: string = OUT_OF_READS): ClusterReader {
  const answers = new Map<string, Promise<Lookup<unknown>>>();
  const refuse = async (reason: string): Promise<Lookup<never>> => ({ state: "unreadable", reason });

  function once<T>(question: unknown[], ask: () => Promise<Lookup<T>>): Promise<Lookup<T>> {
    const key = JSON.stringify(question);
    if (!answers.has(key)) {
      if (answers.size >= budget * (cluster.isDump ? DUMP_ROUNDS : 1)) return refuse(whenSpent);
      answers.set(key, ask().then(plainly));
    }
    return answers.get(key) as Promise<Lookup<T>>;
  }

  return {
    context: cluster.context,
    isDump: cluster.isDump,
    resources: () => cluster.resources(),
    resolve: (query) => cluster.resolve(query),
    reviewToken: (token) => cluster.reviewToken(token),
    reviewAccess: (question) => once(["review", question], () => cluster.reviewAccess(question)),
    logTail: (address) => once(["log", address], () => cluster.logTail(address)),
    get: (ref) =>
      isSecret(ref)
        ? refuse(NO_SECRETS)
        : once(["get", ref.group, ref.kind, ref.namespace, ref.name], () => cluster.get(ref)),
    list: (query, options) =>
      isSecret(query)
        ? refuse(NO_SECRETS)
        : once(["list", query.group, query.kind, options], () =>
            cluster.list(query, { limit: LIST_LIMIT, ...options }),
          ),
  };
}

export function found<T>(lookup: Lookup<T> | undefined): T | undefined {
  return lookup?.state === "found" ? lookup.value : undefined;
}

/** For a search that concludes only from what it finds, and so can use a part of a list. */
export function seenIn<T>(lookup: Lookup<T[]>): T[] {
  return (lookup.state === "unreadable" ? lookup.partial : found(lookup)) ?? [];
}

export function whyUnread(lookup: Lookup<unknown>): string {
  return lookup.state === "unreadable" ? lookup.reason : "The cluster does not serve this kind.";
}
