import type { ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { SEVERITY_SIGNALS, STATUS_SIGNALS } from "@/components/incidents/signals";
import { Time } from "@/components/time/time";
import { MarkList } from "@/components/timeline/mark-list";
import { Badge, SignalIcon } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/components/ui/numbers";
import { Panel, PanelMessage } from "@/components/ui/panel";
import type { MarkView } from "@/lib/model/api/marks";
import type { PeriodReport, ReportEntry } from "@/lib/model/api/period-report";
import { describeRef } from "@/lib/model/ref";
import { type ReportSection, remarksOn } from "@/lib/model/report-sections";

function Marks({ caption, marks }: { caption: string; marks: MarkView[] }): ReactNode {
  if (marks.length === 0) return null;
  return (
    <div className="mt-1.5 grid grid-cols-1 gap-1.5 border-l-2 pl-3">
      <p className="caption">{caption}</p>
      <MarkList marks={marks} annotate={({ object }) => object && ` · ${describeRef(object)}`} />
    </div>
  );
}

function Entry({ section, entry }: { section: ReportSection; entry: ReportEntry }): ReactNode {
  const { id, title, severity, status, at, firstFix, changes, notes } = entry;
  return (
    <li className="flex gap-2.5 px-4 py-3">
      <SignalIcon {...SEVERITY_SIGNALS[severity]} className="mt-0.5 shrink-0" />
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-0.5 wrap-anywhere">
        <div className="flex items-start justify-between gap-3">
          <Link data-row href={incidentAddress(id)} className="font-medium hover:underline">
            {title}
          </Link>
          <Badge {...STATUS_SIGNALS[status]} />
        </div>
        <p className="text-xs text-muted">
          {section.at} <Time at={at} />
          {remarksOn(section, entry).map((remark) => ` · ${remark}`)}
        </p>
        {firstFix && <p className="text-soft">First fix: {firstFix}</p>}
        <Marks caption="After" marks={changes} />
        <Marks caption="Notes" marks={notes} />
      </div>
    </li>
  );
}

export function ReportPanel({ section, report }: { section: ReportSection; report: PeriodReport }): ReactNode {
  const { total, entries } = report[section.key];
  const note = total > entries.length ? `the worst ${entries.length} of ${formatCount(total)}` : total > 0 && total;
  return (
    <Panel title={section.heading} note={note}>
      {total === 0 && <PanelMessage>{section.none}</PanelMessage>}
      <ul className="divide-y">
        {entries.map((entry) => (
          <Entry key={entry.id} section={section} entry={entry} />
        ))}
      </ul>
    </Panel>
  );
}
