import { useEffect, useState } from "react";
import { ApiError, getJson, PATIENCE } from "@/components/api/client";
import { messageOf } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { LiveLines } from "@/lib/model/views";
import { EMPTY_FEED, type Feed, withAnswer } from "./feed";

const POLL_EVERY = { usual: SECOND, forbidden: 30 * SECOND };

/** Polls for the lines after the last that it has. `path` has a query string, and never changes for one component. */
export function useLiveLines(path: string): Feed {
  const [feed, setFeed] = useState(EMPTY_FEED);

  useEffect(() => {
    const unmounted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let after = 0;
    const fail = (state: Feed["state"], reason: string): void => setFeed((feed) => ({ ...feed, state, reason }));

    async function poll(): Promise<void> {
      let rest = POLL_EVERY.usual;
      // The request is left to finish, so that a server that is only slow still gets its lines through.
      timer = setTimeout(() => fail("reconnecting", "Retrace is not answering."), PATIENCE);
      try {
        const answer = await getJson<LiveLines>(`${path}&after=${after}`, unmounted.signal);
        after = answer.next;
        setFeed((feed) => withAnswer(feed, answer));
      } catch (error) {
        if (unmounted.signal.aborted) return;
        const isForbidden = error instanceof ApiError && error.status === 403;
        if (isForbidden) rest = POLL_EVERY.forbidden;
        fail(isForbidden ? "forbidden" : "reconnecting", messageOf(error));
      }
      clearTimeout(timer);
      if (!unmounted.signal.aborted) timer = setTimeout(poll, rest);
    }

    void poll();
    return () => {
      unmounted.abort();
      clearTimeout(timer);
    };
  }, [path]);

  return feed;
}
