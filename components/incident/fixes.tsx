import { ArrowUpRight, ChevronRight, OctagonAlert, ShieldCheck, Terminal, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, type Signal } from "@/components/ui/badge";
import { Button, buttonStyle } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/numbers";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { Prose } from "@/components/ui/prose";
import type { Fix } from "@/lib/model/diagnosis";
import type { IncidentDetail } from "@/lib/model/views";
import { applyCommand } from "./apply-command";
import { Sentences } from "./sentences";

const RISK_SIGNALS: Record<Fix["risk"], Signal> = {
  safe: { label: "Safe", icon: ShieldCheck, tone: "good" },
  caution: { label: "Caution", icon: TriangleAlert, tone: "caution" },
  destructive: { label: "Destructive", icon: OctagonAlert, tone: "danger" },
};

const AUDIENCES = { operator: "For whoever runs the cluster", author: "For the controller's author" };

const SNIPPETS = {
  operator: { subject: "snippet", heading: "In your own manifests or settings" },
  author: { subject: "source code", heading: "In the controller's source" },
};

interface FixProps {
  fix: Fix;
  context?: string;
}

/** Lines break between words, since a break at a hyphen makes one name or flag look like two. */
function Command({ command }: { command: string }): ReactNode {
  return (
    <span className="block py-0.5 pl-4 before:absolute before:left-3 before:text-muted before:content-['$']">
      {command.split(/(\s+)/).map((part, index) =>
        index % 2 ? (
          part
        ) : (
          <span key={index} className="inline-block">
            {part}
          </span>
        ),
      )}
    </span>
  );
}

function Steps({ fix: { manifest, commands, snippet, audience }, context }: FixProps): ReactNode {
  const subject = commands.length > 1 ? "commands" : "command";
  return (
    <>
      {manifest && (
        <CodeBlock
          subject="manifest"
          heading={`Apply this manifest (${counted(manifest.trimEnd().split("\n").length, "line")})`}
          text={manifest}
          actions={
            <CopyButton
              small
              variant="ghost"
              icon={Terminal}
              label="Copy as a command"
              text={applyCommand(manifest, context)}
            />
          }
        />
      )}
      {commands.length > 0 && (
        <CodeBlock
          tall
          subject={subject}
          heading={`${manifest ? "Then run" : "Run"}${commands.length > 1 ? " in order" : ""}`}
          text={commands.join("\n")}
        >
          {commands.map((command) => (
            <Command key={command} command={command} />
          ))}
        </CodeBlock>
      )}
      {snippet && <CodeBlock {...SNIPPETS[audience]} text={snippet} />}
    </>
  );
}

function FixItem({ fix, context, best }: FixProps & { best: boolean }): ReactNode {
  const [acknowledged, setAcknowledged] = useState(false);
  const destructive = fix.risk === "destructive";
  const guarded = destructive && !acknowledged && (fix.commands.length > 0 || fix.manifest);
  return (
    <details open={best} className="group">
      <summary className="flex list-none items-start gap-2 px-4 py-2.5 -outline-offset-2 [&::-webkit-details-marker]:hidden">
        <ChevronRight className="mt-1 text-muted transition-transform group-open:rotate-90" />
        <span className={`min-w-0 flex-1 pt-px wrap-anywhere ${best ? "text-base font-semibold" : "font-medium"}`}>
          <Prose text={fix.title} />
        </span>
        <Badge {...RISK_SIGNALS[fix.risk]} />
      </summary>
      <div className="-mt-1 grid grid-cols-1 gap-2.5 px-4 pb-3.5 sm:pl-9.5">
        <p className="whitespace-pre-line text-soft wrap-anywhere">
          <Sentences text={fix.advice ?? fix.detail} />
        </p>
        {(destructive || fix.warning) && (
          <Notice
            {...RISK_SIGNALS[destructive ? "destructive" : "caution"]}
            title={destructive ? "What you could lose:" : undefined}
          >
            <Prose text={fix.warning ?? "This cannot be undone."} />
          </Notice>
        )}
        {guarded ? (
          <Button onClick={() => setAcknowledged(true)} className="w-fit">
            I understand, show the steps
          </Button>
        ) : (
          <Steps fix={fix} context={context} />
        )}
      </div>
    </details>
  );
}

interface FixesProps {
  title?: string;
  incident: Pick<IncidentDetail, "fixes" | "runbook" | "context" | "status">;
}

export function Fixes({ title = "Fix", incident: { fixes, runbook, context, status } }: FixesProps): ReactNode {
  // In the order that they come, so that the best fix is first whoever it is for.
  const audiences = [...new Set(fixes.map(({ audience }) => audience))];
  const runbookLink = runbook && /^https?:\/\//i.test(runbook) && (
    <a href={runbook} target="_blank" rel="noreferrer" className={buttonStyle({ small: true })}>
      Runbook
      <ArrowUpRight />
    </a>
  );
  return (
    <Panel title={title} note={audiences[0] && AUDIENCES[audiences[0]]} actions={runbookLink}>
      {fixes.length === 0 && (
        <PanelMessage>
          {status === "recovered" ? "Nothing is left to do." : "Retrace has no fix to suggest for this."}
        </PanelMessage>
      )}
      {audiences.map((audience, index) => (
        <section key={audience} aria-label={AUDIENCES[audience]} className="divide-y">
          {index > 0 && <h3 className="caption border-t bg-inset px-4 py-1.5">{AUDIENCES[audience]}</h3>}
          {fixes
            .filter((fix) => fix.audience === audience)
            .map((fix) => (
              <FixItem key={fix.title} fix={fix} context={context} best={fix === fixes[0]} />
            ))}
        </section>
      ))}
    </Panel>
  );
}
