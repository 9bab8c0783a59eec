import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { resourceParam, withQuery } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { Button } from "@/components/ui/button";
import { counted } from "@/components/ui/numbers";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { updateUrl } from "@/components/ui/url-state";
import type { AttemptList } from "@/lib/model/api/attempts";
import type { Ref } from "@/lib/model/ref";
import { AttemptRow } from "./attempt-row";
import { OpenedAttempt } from "./opened-attempt";

const FIRST_SHOWN = 8;
/** A good attempt stores nothing, so the server announces none. */
const REFRESH = 2000;

type Place = { cluster: string; resource: string };

interface AttemptsProps {
  list: AttemptList;
  place: Place;
  onHold(holds: boolean): void;
}

function Attempts({ list: { attempts, since, caveats }, place, onHold }: AttemptsProps): ReactNode {
  const openKey = useSearchParams().get("attempt");
  const [showsAll, setShowsAll] = useState(false);
  const openAt = attempts.findIndex(({ key }) => key === openKey);
  const shown = showsAll ? attempts : attempts.slice(0, Math.max(FIRST_SHOWN, openAt + 1));
  const named = new Set(attempts.map(({ controller }) => controller)).size > 1;
  const toggle = (key: string): void => {
    onHold(key !== openKey);
    updateUrl({ attempt: key === openKey ? undefined : key }, { replace: true });
  };
  return (
    <>
      {attempts.length === 0 && <PanelMessage>No reconcile of it has been seen in a log.</PanelMessage>}
      {openKey && openAt < 0 && <PanelMessage>The attempt that this link names is kept no longer.</PanelMessage>}
      <ol
        className="divide-y"
        onFocus={({ target }) => target.matches(":focus-visible") && onHold(true)}
        onBlur={({ currentTarget, relatedTarget }) =>
          !openKey && !currentTarget.contains(relatedTarget) && onHold(false)
        }
      >
        {shown.map((attempt) => (
          <li key={attempt.key}>
            <AttemptRow
              attempt={attempt}
              open={attempt.key === openKey}
              named={named}
              onToggle={() => toggle(attempt.key)}
            />
            {attempt.key === openKey && (
              <OpenedAttempt attempt={attempt} path={withQuery("/attempt", { ...place, key: attempt.key })} />
            )}
            {attempt.notKeptBefore > 0 && (
              <p className="border-t bg-inset px-4 py-1 text-center text-xs text-muted">
                {counted(attempt.notKeptBefore, "attempt")} not kept
              </p>
            )}
          </li>
        ))}
      </ol>
      {attempts.length > FIRST_SHOWN && (
        <div className="flex justify-center border-t p-1.5">
          <Button small variant="ghost" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show only the latest" : `Show all ${attempts.length}`}
          </Button>
        </div>
      )}
      <p className="border-t px-4 py-2 text-xs text-muted">
        {since && (
          <>
            From the lines read since <Time at={since} />.{" "}
          </>
        )}
        {caveats.join(" ")}
      </p>
    </>
  );
}

export function AttemptsPanel({ cluster, object }: { cluster: string; object: Ref }): ReactNode {
  const place = { cluster, resource: resourceParam(object) };
  // The rows stand still while one is open or has the focus, since a loop would push it out within seconds.
  const [held, setHeld] = useState<AttemptList>();
  const query = useApi<AttemptList>(withQuery("/attempts", place), { refetchInterval: REFRESH, enabled: !held });
  return (
    <Panel title="Attempts" id="attempts" note={held ? "paused while you look" : "latest first"}>
      <Loaded query={query}>
        {(list) => (
          <Attempts list={held ?? list} place={place} onHold={(holds) => setHeld(holds ? (held ?? list) : undefined)} />
        )}
      </Loaded>
    </Panel>
  );
}
