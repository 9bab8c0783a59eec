import type { Tracer } from "@/lib/model/tracing";
import type { LiveView } from "@/lib/pipeline/live-view";
import type { AttemptLog } from "@/lib/reconciles/attempt-log";
import { Relay } from "@/lib/storage/relay";
import type { Database } from "@/lib/storage/schema";

/** What only a cluster's collector can answer, from its memory or over its connection. */
export type ClusterQuestions = Pick<LiveView, "readLogs" | "readEvents"> & {
  readAttempts: AttemptLog["read"];
} & Tracer;

/** Undefined where no collector of that cluster answers. */
export type AskCluster = <Method extends keyof ClusterQuestions>(
  scope: string,
  method: Method,
  ...args: Parameters<ClusterQuestions[Method]>
) => Promise<Awaited<ReturnType<ClusterQuestions[Method]>> | undefined>;

type Question = { scope: string; method: keyof ClusterQuestions; args: unknown[] };

const NO_CLUSTER: Tracer = {
  trace: async () => ({ refusal: "These lines are read with no cluster, so there is nothing to trace." }),
  findObjects: async () => [],
};

export function questionsOf(live: LiveView, tracer: Tracer = NO_CLUSTER): ClusterQuestions {
  return {
    readLogs: (...args) => live.readLogs(...args),
    readEvents: (...args) => live.readEvents(...args),
    readAttempts: (wanted) => live.attempts.read(wanted),
    ...tracer,
  };
}

/** Puts a question to whichever process collects its cluster: this one, or another on the same database. */
export function shareClusters({ channels }: Database, collected: ReadonlyMap<string, ClusterQuestions>): AskCluster {
  // JSON turns an absent argument into null.
  const answerHere = async ({ scope, method, args }: Question): Promise<unknown> =>
    (collected.get(scope)?.[method] as ((...given: unknown[]) => unknown) | undefined)?.(
      ...args.map((one) => one ?? undefined),
    );
  const relay = channels && new Relay(channels, answerHere);
  const ask = (question: Question): Promise<unknown> | undefined =>
    collected.has(question.scope) ? answerHere(question) : relay?.ask(question);
  return (async (scope, method, ...args) => ask({ scope, method, args })) as AskCluster;
}
