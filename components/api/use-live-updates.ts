import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { API_ROOT } from "./client";
import { pace } from "./pace";
import { LIVE } from "./query-keys";

const RECONNECT_DELAY = 2000;

export type StreamState = "connecting" | "open" | "lost";

/** The tab's one event stream. It is closed while the tab is hidden, since a browser allows six to an origin. */
export function useLiveUpdates(): StreamState {
  const client = useQueryClient();
  const [state, setState] = useState<StreamState>("connecting");

  useEffect(() => {
    let stream: EventSource | undefined;
    let reconnect: ReturnType<typeof setTimeout> | undefined;

    const refresh = pace(async () => {
      // A request in flight may predate the change, but cancelling it could lose a page that the user asked for.
      await client.refetchQueries({ queryKey: [LIVE], fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ queryKey: [LIVE] }, { cancelRefetch: false });
    });

    function close(): void {
      clearTimeout(reconnect);
      stream?.close();
    }

    function open(): void {
      close();
      if (document.hidden) return;
      stream = new EventSource(`${API_ROOT}/stream`);
      stream.addEventListener("change", refresh);
      stream.onopen = () => {
        setState("open");
        refresh();
      };
      // EventSource gives up for good on a proxy's 502, so reconnecting is done here.
      stream.onerror = () => {
        close();
        setState("lost");
        reconnect = setTimeout(open, RECONNECT_DELAY);
      };
    }

    open();
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      close();
    };
  }, [client]);

  return state;
}
