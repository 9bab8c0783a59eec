import clsx from "clsx";
import { SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { buttonStyle } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Panel } from "@/components/ui/panel";
import type { SourceFrame } from "@/lib/model/api/run";
import { isCommand } from "@/lib/model/command";
import type { IncidentDetail } from "@/lib/model/views";

function Lines({ frame: { line, firstLine, lines } }: { frame: SourceFrame }): ReactNode {
  return lines.map((text, index) => {
    const number = firstLine + index;
    const Row = number === line ? "mark" : "span";
    return (
      <Row
        key={number}
        className={clsx(
          "-mx-3 flex gap-3 border-l-2 px-2.5 [tab-size:4]",
          number === line ? "border-failure bg-danger-wash text-ink" : "border-transparent",
        )}
      >
        <span className="w-[4ch] shrink-0 text-right whitespace-nowrap text-soft select-none">{number}</span>
        <span className="min-w-0">{text}</span>
      </Row>
    );
  });
}

function Frame({ frame, isInnermost }: { frame: SourceFrame; isInnermost: boolean }): ReactNode {
  const { path, line, firstLine, lines, editorUrl, editedSince } = frame;
  // A caller needs only the line that calls.
  const shown = isInnermost ? frame : { ...frame, firstLine: line, lines: [lines[line - firstLine] ?? ""] };
  const heading = (
    <span className="wrap-anywhere">
      {!isInnermost && "Called from "}
      <span className="font-mono text-ink">{`${path}:${line}`}</span>
      {editedSince && <span className="ml-2 text-caution">Edited since the failure</span>}
    </span>
  );
  const open = (
    <a href={editorUrl} className={buttonStyle({ variant: "ghost", small: true })}>
      <SquarePen />
      Open in editor
    </a>
  );
  return (
    <CodeBlock tall subject={`${path}:${line}`} text={shown.lines.join("\n")} heading={heading} actions={open}>
      <Lines frame={shown} />
    </CodeBlock>
  );
}

/** The author's own code, where the latest failure of a command names any. */
export function SourceFrames({ incident }: { incident: IncidentDetail }): ReactNode {
  const enabled = incident.workloads.some(isCommand);
  const query = useApi<{ frames: SourceFrame[] }>(`${incidentAddress(incident.id)}/source`, { enabled });
  const frames = (enabled && !query.isPlaceholderData && query.data?.frames) || [];
  if (frames.length === 0) return null;
  return (
    <Panel title="Source" note="from your working directory, and never shared">
      <div className="grid grid-cols-1 gap-2 p-4">
        {frames.map((frame, index) => (
          <Frame key={`${frame.path}:${frame.line}`} frame={frame} isInnermost={index === 0} />
        ))}
      </div>
    </Panel>
  );
}
