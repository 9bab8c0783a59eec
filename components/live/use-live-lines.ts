import { useEffect, useState } from "react";
import { getJson } from "@/components/api/client";
import { messageOf } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { LiveLines } from "@/lib/model/views";
import { appendLines, type Row } from "./line-buffer";

export interface LineFeed {
  rows: Row[];
  state: "connecting" | "live" | "reconnecting" | "unavailable";
  /** Why it is reconnecting or unavailable. */
  reason?: string;
}

/** Polls for the lines after the last that it has. `path` has a query string, and never changes for one component. */
export function useLiveLines(path: string): LineFeed {
  const [feed, setFeed] = useState<LineFeed>({ rows: [], state: "connecting" });

  useEffect(() => {
    const unmounted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let after = 0;

    async function poll(): Promise<void> {
      try {
        const answer = await getJson<LiveLines>(`${path}&after=${after}`, unmounted.signal);
        after = answer.next;
        setFeed((previous) => {
          const rows = appendLines(previous.rows, answer, previous.state === "reconnecting");
          return { rows, state: answer.unavailable ? "unavailable" : "live", reason: answer.unavailable };
        });
      } catch (error) {
        if (unmounted.signal.aborted) return;
        setFeed(({ rows }) => ({ rows, state: "reconnecting", reason: messageOf(error) }));
      }
      if (!unmounted.signal.aborted) timer = setTimeout(poll, SECOND);
    }

    void poll();
    return () => {
      unmounted.abort();
      clearTimeout(timer);
    };
  }, [path]);

  return feed;
}
