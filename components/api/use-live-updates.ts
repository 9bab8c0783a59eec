import { type Query, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { ServerStatus } from "@/lib/model/views";
import { API_ROOT, PATIENCE } from "./client";
import { pace } from "./pace";
import { answerKey, LIVE, pathOf } from "./query-keys";
import { type Change, isStaleAfter } from "./staleness";

const RECONNECT_DELAY = 2000;
/** Time alone makes an incident quiet or ends a mute, and no change announces that. */
const SWEEP = 30_000;

export type StreamState = "connecting" | "open" | "lost";

/** The tab's one event stream. It is closed while the tab is hidden, since a browser allows six to an origin. */
export function useLiveUpdates(): StreamState {
  const client = useQueryClient();
  const [state, setState] = useState<StreamState>("connecting");

  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;

    const stale = new Set<string>();
    const refetchStale = pace(async () => {
      const hashes = new Set(stale);
      stale.clear();
      const predicate = ({ queryHash }: Query): boolean => hashes.has(queryHash);
      // A request in flight may predate the change, but cancelling it could lose a page that the user asked for.
      await client.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ predicate }, { cancelRefetch: false });
    });

    function refresh(isStale: (path: string) => boolean = () => true): void {
      for (const { queryKey, queryHash } of client.getQueryCache().findAll({ queryKey: [LIVE] }))
        if (isStale(pathOf(queryKey))) stale.add(queryHash);
      refetchStale();
    }

    // A collector that has stopped changes nothing in the store, so that only the status tells of it.
    const checkStatus = pace(async () => {
      const status = { queryKey: answerKey("/status") };
      const sights = (): string =>
        String(client.getQueryData<ServerStatus>(status.queryKey)?.clusters.map(({ sight, state }) => sight + state));
      const before = sights();
      await client.invalidateQueries(status, { cancelRefetch: false });
      if (sights() !== before) refresh();
    });

    function close(): void {
      clearTimeout(timer);
      stream?.close();
    }

    // EventSource gives up for good on a proxy's 502, and never on a server that hangs, so reconnecting is done here.
    function lose(): void {
      close();
      setState("lost");
      timer = setTimeout(open, RECONNECT_DELAY);
    }

    function expectMore(): void {
      clearTimeout(timer);
      timer = setTimeout(lose, PATIENCE);
    }

    function open(): void {
      close();
      if (document.hidden) return;
      stream = new EventSource(`${API_ROOT}/stream`);
      expectMore();
      for (const event of ["open", "change", "heartbeat"]) stream.addEventListener(event, expectMore);
      stream.addEventListener("open", () => refresh());
      stream.addEventListener("change", ({ data }) => {
        const change: Change = JSON.parse(data);
        refresh((path) => isStaleAfter(change, path));
      });
      stream.addEventListener("heartbeat", checkStatus);
      stream.addEventListener("open", () => setState("open"));
      stream.addEventListener("error", lose);
    }

    open();
    const sweep = setInterval(() => stream?.readyState === EventSource.OPEN && refresh(), SWEEP);
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      clearInterval(sweep);
      close();
    };
  }, [client]);

  return state;
}
