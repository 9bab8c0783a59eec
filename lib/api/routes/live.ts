import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import { SECOND } from "@/lib/model/time";
import type { LiveLines } from "@/lib/model/views";
import { clusterKeys } from "@/lib/queries/filter";
import { knownScopes } from "@/lib/queries/sources";
import { filterAsync, type ViewerStore } from "@/lib/queries/viewer-store";
import { text } from "../parameters";
import { defineRoute, type Route } from "../route";

const MAX_IDS = 100;
/** Pages tell a hung server by its silence, and proxies drop a silent connection. */
const HEARTBEAT = 3 * SECOND;

const place = {
  cluster: text.optional(),
  after: z.coerce.number().int().optional().describe("The `next` of the previous answer"),
};

/** With no cluster given, the first. */
export function scopeFor(viewerStore: ViewerStore, cluster: string | undefined): string {
  const scopes = knownScopes(viewerStore);
  const keys = cluster ? clusterKeys([cluster], scopes.values()) : [...scopes.keys()];
  const key = keys.find((candidate) => ["cluster", "recording"].includes(scopes.get(candidate)?.type ?? ""));
  if (!key)
    throw new RequestError("not-found", cluster ? `There is no cluster ${cluster} here.` : "No cluster is connected.");
  return key;
}

export const liveRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/logs",
    summary: "The latest lines of a controller's pods",
    query: z.object({ namespace: text, name: text, ...place }),
    async handle({ viewerStore, services, query: { cluster, namespace, name, after } }) {
      const scope = scopeFor(viewerStore, cluster);
      if (!(await viewerStore.access.canReadLogs(scope, { namespace, workload: name }))) {
        throw new RequestError(
          "forbidden",
          `You may not see these logs; that takes the right to get pods/log in ${namespace}.`,
        );
      }
      return services.readLogs(scope, namespace, name, after);
    },
  }),
  defineRoute({
    method: "GET",
    path: "/events",
    summary: "A cluster's latest events",
    query: z.object(place),
    async handle({ viewerStore, services, query: { cluster, after } }): Promise<LiveLines> {
      const scope = scopeFor(viewerStore, cluster);
      const events = await services.readEvents(scope, after);
      const lines = await filterAsync(events.lines, ({ object }) =>
        viewerStore.access.canRead(scope, object ?? { name: "" }),
      );
      return { ...events, lines };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/stream",
    summary: "Server-sent events: `change`, with the ids of changed incidents, and else a `heartbeat`",
    handle: async ({ viewerStore: { index, access }, services, http }) =>
      streamSSE(http, async (stream) => {
        // A slow browser holds only the latest state, so it can never build up a backlog.
        const changed = new Map<string, IncidentRecord>();
        let hasOthers = false;
        let sentSeq = index.seq;
        let wake = (): void => {};
        const unsubscribe = index.subscribe((change) => {
          for (const record of change.incidents) if (changed.size < MAX_IDS) changed.set(record.id, record);
          hasOthers ||= change.andOthers || changed.size === MAX_IDS;
          wake();
        });
        const heartbeat = setInterval(() => wake(), HEARTBEAT);
        const close = (): void => stream.abort();
        stream.onAbort(() => wake());
        services.closing.addEventListener("abort", close);
        try {
          await stream.write("retry: 1000\n: connected\n\n");
          while (!stream.aborted) {
            if (sentSeq === index.seq) await new Promise<void>((resolve) => (wake = resolve));
            if (sentSeq === index.seq) {
              await stream.writeSSE({ event: "heartbeat", data: "{}" });
              continue;
            }
            sentSeq = index.seq;
            const [records, andOthers] = [[...changed.values()], hasOthers];
            changed.clear();
            hasOthers = false;
            const visible = await filterAsync(records, async (record) => (await access.narrow(record)) !== null);
            const data = JSON.stringify({ seq: sentSeq, incidents: visible.map(({ id }) => id), andOthers });
            await stream.writeSSE({ event: "change", id: String(sentSeq), data });
          }
        } finally {
          unsubscribe();
          clearInterval(heartbeat);
          services.closing.removeEventListener("abort", close);
        }
      }),
  }),
];
