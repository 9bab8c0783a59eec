"use client";

import { CircleCheck, CircleX, Clock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { IncidentList } from "@/components/incidents/incident-list";
import { Button, buttonStyle } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/numbers";
import { PageHeader } from "@/components/ui/page-header";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { SteadyArea } from "@/components/ui/steady-rows";
import { DropZone } from "./drop-zone";
import { ImportProgressBar } from "./import-progress";
import { type Upload, useImports } from "./import-queue";
import { pastedFile } from "./use-drop-and-paste";

function UploadState({ upload }: { upload: Upload }): ReactNode {
  const importing = useServerStatus()?.importing;
  const { name, size } = upload;
  switch (upload.state) {
    case "queued":
      return (
        <Notice tone="neutral" icon={Clock} title={name}>
          is waiting its turn.
        </Notice>
      );
    case "reading":
      return <ImportProgressBar progress={{ bytes: 0, lines: 0, ...importing, name, totalBytes: size }} />;
    case "failed":
      return (
        <Notice role="alert" tone="danger" icon={CircleX} title={`${name} was not imported.`}>
          {upload.reason}
        </Notice>
      );
    case "done": {
      const { lines, failures, incidentIds, warnings } = upload.result;
      const found = `${counted(failures, "failure")} in ${counted(incidentIds.length, "incident")}`;
      return (
        <Notice role="status" tone={warnings.length > 0 ? "caution" : "good"} icon={CircleCheck} title={`${name}:`}>
          {lines > 0 && `${counted(lines, "line")} read, `}
          {incidentIds.length > 0 ? found : "no failures found"}.
          <ul className="list-disc pl-4">
            {[...new Set(warnings)].map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </Notice>
      );
    }
  }
}

function PasteBox(): ReactNode {
  const { add } = useImports();
  const [text, setText] = useState("");

  function submit(): void {
    add([pastedFile(text)]);
    setText("");
  }

  return (
    <form action={submit} className="grid justify-items-end gap-2">
      <textarea
        aria-label="Text to import"
        placeholder="Or paste here to edit it first: a log, an error, kubectl get events…"
        rows={5}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="field h-auto w-full py-2 font-mono text-xs placeholder:font-sans placeholder:text-sm"
      />
      <Button type="submit" disabled={!text.trim()}>
        Import text
      </Button>
    </form>
  );
}

export function ImportView(): ReactNode {
  const { uploads } = useImports();
  const openOverview = (
    <Link href="/?cluster=files" className={buttonStyle({ small: true, variant: "ghost" })}>
      Open in the overview
    </Link>
  );
  return (
    <div className="mx-auto grid max-w-5xl grid-cols-1 gap-4">
      <PageHeader title="Import">
        Controller logs in any common format, kubectl's events, describe or YAML output, cluster dumps, must-gather
        archives, and Cloud Logging or Loki exports. Compressed files work as they are.
      </PageHeader>
      <div className="card grid gap-4 p-4 md:grid-cols-2">
        <DropZone />
        <PasteBox />
      </div>
      <div className="grid gap-2 empty:hidden">
        {uploads.map((upload) => (
          <UploadState key={upload.id} upload={upload} />
        ))}
      </div>
      <SteadyArea>
        <Panel title="Found in imported files" actions={openOverview} className="overflow-clip">
          <IncidentList path="/incidents?cluster=files&limit=50" empty={<PanelMessage>Nothing yet.</PanelMessage>} />
        </Panel>
      </SteadyArea>
    </div>
  );
}
