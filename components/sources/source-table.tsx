import type { ReactNode } from "react";
import { Ago, Time } from "@/components/time/time";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/numbers";
import { Table } from "@/components/ui/panel";
import { Prose } from "@/components/ui/prose";
import { SIGHTS, SOURCE_TYPES } from "@/lib/model/inventory";
import { formatDuration } from "@/lib/model/time";
import type { SourceView } from "@/lib/model/views";
import { useSourceSignal } from "./signals";

const GAPS_SHOWN = 3;
const TYPE_LABELS: Record<SourceView["type"], string> = {
  cluster: "Connection",
  log: "Log",
  watch: "Watch",
  file: "File",
  limit: "Limit",
};

function troubleFirst(a: SourceView, b: SourceView): number {
  return (
    SIGHTS.indexOf(b.sight) - SIGHTS.indexOf(a.sight) ||
    SOURCE_TYPES.indexOf(a.type) - SOURCE_TYPES.indexOf(b.type) ||
    Number(a.state === "ended") - Number(b.state === "ended")
  );
}

function Gaps({ gaps }: Pick<SourceView, "gaps">): ReactNode {
  return (
    <ul className="text-xs text-soft">
      {gaps.slice(-GAPS_SHOWN).map(({ from, to, reason }) => (
        <li key={from + to}>
          <span className="hatched mr-1.5 inline-block size-2.5 border" />
          Gap of {formatDuration(Date.parse(to) - Date.parse(from))} from <Time at={from} />: {reason}
        </li>
      ))}
      {gaps.length > GAPS_SHOWN && <li>and {gaps.length - GAPS_SHOWN} earlier</li>}
    </ul>
  );
}

export function SourceTable({ label, sources }: { label: string; sources: SourceView[] }): ReactNode {
  const signalOf = useSourceSignal();
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th className="w-32">State</th>
          <th>Source</th>
          <th className="w-28 max-sm:hidden">Type</th>
          <th className="w-20 text-right max-sm:hidden">Lines</th>
          <th className="w-24 text-right max-sm:hidden">Last line</th>
        </tr>
      </thead>
      <tbody>
        {sources.toSorted(troubleFirst).map((source) => {
          const { id, name, namespace, detail, gaps, type, lines, lastLineAt } = source;
          return (
            <tr key={id}>
              <td className="leading-none">
                <Badge bare {...signalOf(source)} />
              </td>
              <td className="wrap-anywhere">
                {name}
                {namespace && <span className="text-muted"> in {namespace}</span>}
                {detail && (
                  <p className="text-xs text-soft">
                    <Prose text={detail} />
                  </p>
                )}
                {gaps.length > 0 && <Gaps gaps={gaps} />}
              </td>
              <td className="text-muted max-sm:hidden">{TYPE_LABELS[type]}</td>
              <td className="text-right text-muted tabular-nums max-sm:hidden">
                {lines !== undefined && formatCount(lines)}
              </td>
              <td className="text-right text-muted max-sm:hidden">{lastLineAt && <Ago at={lastLineAt} />}</td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
