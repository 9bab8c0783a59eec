import { CircleCheck, CircleDashed, Flag, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Ago } from "@/components/time/time";
import { Badge, type Signal } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Panel, PanelMessage } from "@/components/ui/panel";
import type { RunProgress } from "@/lib/model/api/run";
import { RUN_GROUPS } from "@/lib/model/command";

const MAX_LISTED = 5;

const SIGNALS: Record<(typeof RUN_GROUPS)[number], Signal> = {
  new: { label: "New", icon: Flag, tone: "danger", hint: "It began during this run." },
  stillFailing: { label: "Still failing", icon: RotateCcw, tone: "caution", hint: "It has failed in this run too." },
  fixed: { label: "Fixed", icon: CircleCheck, tone: "good", hint: "It was open when this run began, and is over." },
  notSeenAgain: {
    label: "Not seen again",
    icon: CircleDashed,
    tone: "neutral",
    hint: "It has not failed in this run, and nothing proves yet that it is over.",
  },
};

function Group({ signal, incidents }: { signal: Signal; incidents: RunProgress["new"] }): ReactNode {
  if (incidents.length === 0) return null;
  return (
    <div className="flex gap-x-3 gap-y-1 px-4 py-2.5 max-sm:flex-col">
      <div className="w-28 shrink-0">
        <Badge {...signal} />
      </div>
      <ul aria-label={signal.label} className="grid min-w-0 gap-1 wrap-anywhere">
        {incidents.slice(0, MAX_LISTED).map(({ id, title, status }) => (
          <li key={id}>
            <Link href={incidentAddress(id)} className="hover:underline">
              {title}
            </Link>
            {status === "recovered" && signal !== SIGNALS.fixed && (
              <span className="text-muted"> Recovered since.</span>
            )}
          </li>
        ))}
        {incidents.length > MAX_LISTED && <li className="text-muted">and {incidents.length - MAX_LISTED} more</li>}
      </ul>
    </div>
  );
}

/** Under `retrace run`: what this start of the command has changed. */
export function RunPanel(): ReactNode {
  const run = useApi<{ run: RunProgress | null }>("/run").data?.run;
  if (!run) return null;
  const note = (
    <span className="wrap-anywhere">
      <code>{run.command}</code>, started <Ago at={run.startedAt} />
    </span>
  );
  // After a first run, the list of incidents says it all.
  const groups = run.previousStartedAt ? RUN_GROUPS.filter((group) => run[group].length > 0) : [];
  return (
    <Panel title="This run" note={note}>
      <div className="divide-y">
        {groups.map((group) => (
          <Group key={group} signal={SIGNALS[group]} incidents={run[group]} />
        ))}
      </div>
      {groups.length === 0 && (
        <PanelMessage>
          {run.previousStartedAt
            ? "Nothing is new since the last run, and that left nothing open."
            : "This is its first run. After a restart, what is fixed and what is new is listed here."}
        </PanelMessage>
      )}
    </Panel>
  );
}
