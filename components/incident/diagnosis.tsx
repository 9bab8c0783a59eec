import { CircleCheck, CircleHelp, CircleSlash, History } from "lucide-react";
import type { ReactNode } from "react";
import { Ago, Time } from "@/components/time/time";
import { type Signal, TEXT_TONES } from "@/components/ui/badge";
import { LongText } from "@/components/ui/long-text";
import { Panel } from "@/components/ui/panel";
import { Prose } from "@/components/ui/prose";
import type { Check } from "@/lib/model/diagnosis";
import type { IncidentDetail } from "@/lib/model/views";
import { Permissions } from "./permissions";
import { Sentences } from "./sentences";

const RESULT_SIGNALS: Record<Check["result"], Signal> = {
  confirmed: { label: "Confirmed", icon: CircleCheck, tone: "accent" },
  "ruled-out": { label: "Ruled out", icon: CircleSlash, tone: "neutral" },
  unknown: { label: "Unknown", icon: CircleHelp, tone: "caution" },
};

/** What was true at a check that is no longer repeated. */
const WAS_CONFIRMED: Signal = { label: "True then", icon: History, tone: "neutral" };

function CheckItem({ check, isPast }: { check: Check; isPast: boolean }): ReactNode {
  const {
    label,
    icon: Icon,
    tone,
  } = isPast && check.result === "confirmed" ? WAS_CONFIRMED : RESULT_SIGNALS[check.result];
  return (
    <li className="flex gap-2.5">
      <Icon className={`mt-0.5 size-4 ${TEXT_TONES[tone]}`} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="flex justify-between gap-3 font-medium">
          <span className={check.result === "ruled-out" ? "text-muted line-through decoration-muted/50" : undefined}>
            <Prose text={check.title} />
          </span>
          <span className={`shrink-0 text-xs/5 ${TEXT_TONES[tone]}`}>{label}</span>
        </p>
        <p className="text-soft">
          <LongText text={check.detail} limit={200} as={Sentences} />
        </p>
      </div>
    </li>
  );
}

function Proof({ incident: { checks, cluster, status, recording } }: { incident: IncidentDetail }): ReactNode {
  const isPast = status === "recovered" || status === "quiet";
  const isLive = cluster && !recording && !isPast;
  return (
    <section aria-label="Proof" className="border-t px-4 py-3">
      <div className="mb-2 flex justify-between">
        <h3 className="caption">Proof</h3>
        {checks[0] && Date.parse(checks[0].at) > 0 && (
          <span className="text-xs text-muted">
            {isLive ? "checked " : "as of "}
            {isLive ? <Ago at={checks[0].at} /> : <Time at={checks[0].at} />}
          </span>
        )}
      </div>
      {checks.length === 0 && (
        <p className="text-muted">
          {cluster
            ? "No live check has a result for this, so the diagnosis rests on the error's text."
            : "A file has no cluster to check against, so the diagnosis rests on the error's text."}
        </p>
      )}
      <ul className="grid gap-2.5">
        {checks.map((check) => (
          <CheckItem key={check.title + check.detail} check={check} isPast={status === "recovered"} />
        ))}
      </ul>
    </section>
  );
}

export function Diagnosis({ incident }: { incident: IncidentDetail }): ReactNode {
  return (
    <Panel title="Why" note={incident.causeTitle}>
      <div className="grid gap-2.5 px-4 py-3">
        <p className="rounded-r-md border-l-2 border-failure bg-inset px-3 py-2 font-mono text-xs wrap-anywhere">
          <LongText text={incident.summary} />
        </p>
        <p className="text-soft wrap-anywhere">
          <Prose text={incident.explanation} />
        </p>
      </div>
      <Proof incident={incident} />
      <Permissions permissions={incident.permissions} />
    </Panel>
  );
}
