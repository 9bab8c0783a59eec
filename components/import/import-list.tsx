import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/components/api/client";
import { ConfirmAction } from "@/components/api/confirm-action";
import { useApi } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { Button } from "@/components/ui/button";
import { LongText } from "@/components/ui/long-text";
import { counted } from "@/components/ui/numbers";
import { Panel } from "@/components/ui/panel";
import type { ImportSummary } from "@/lib/model/views";
import { useImports } from "./import-queue";
import { Warnings } from "./import-result";

function ImportRow({ id, name, importedAt, by, lines, incidentIds, warnings }: ImportSummary): ReactNode {
  const { forget } = useImports();
  const facts = [by && `by ${by}`, lines && counted(lines, "line"), counted(incidentIds.length, "incident")];
  const trigger = (
    <Button small variant="ghost" icon={Trash2}>
      Remove
    </Button>
  );
  return (
    <li id={id} className="flex scroll-mt-16 items-start gap-4 py-2.5 pr-2 pl-4 target:bg-accent-wash">
      <div className="min-w-0 flex-1 text-xs text-muted wrap-anywhere">
        <p className="text-sm font-medium text-ink">
          <LongText text={name} limit={200} />
        </p>
        <p>
          <Time at={importedAt} /> · {facts.filter(Boolean).join(" · ")}
        </p>
        <Warnings warnings={warnings} />
      </div>
      <ConfirmAction
        label="Remove this import"
        trigger={trigger}
        confirmation="Remove this import"
        action={() => send("DELETE", `/imports/${encodeURIComponent(id)}`).then(() => forget(id))}
      >
        This deletes the failures that only this import gave. What other imports gave stays, and so do notes, snapshots
        and the files on your disk.
      </ConfirmAction>
    </li>
  );
}

export function ImportList(): ReactNode {
  const { data, error, refetch } = useApi<{ imports: ImportSummary[] }>("/imports");
  if (!data) return <ErrorNotice error={error} onRetry={refetch} />;
  if (data.imports.length === 0) return null;
  return (
    <Panel title="Imports" note="latest first">
      <ul aria-label="Imports" className="max-h-96 divide-y overflow-y-auto">
        {data.imports.map((summary) => (
          <ImportRow key={summary.id} {...summary} />
        ))}
      </ul>
    </Panel>
  );
}
