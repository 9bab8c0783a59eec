"use client";

import { CircleX, Clock } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { withQuery } from "@/components/api/addresses";
import { useAction, useServerStatus } from "@/components/api/hooks";
import { IncidentList } from "@/components/incidents/incident-list";
import { Button, buttonStyle } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { SteadyArea } from "@/components/ui/steady-rows";
import { DropZone } from "./drop-zone";
import { ImportList } from "./import-list";
import { ImportProgressBar } from "./import-progress";
import { type Upload, useImports } from "./import-queue";
import { ImportResultNotice } from "./import-result";
import { LoadDemo } from "./load-demo";
import { pastedFile } from "./use-drop-and-paste";

function UploadState({ upload }: { upload: Upload }): ReactNode {
  const importing = useServerStatus()?.importing;
  const { retry } = useImports();
  const { name, size } = upload.file;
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
        <Notice
          role="alert"
          tone="danger"
          icon={CircleX}
          title={`${name} was not imported.`}
          action={
            !upload.isRefused && (
              <Button small onClick={() => retry(upload)}>
                Try again
              </Button>
            )
          }
        >
          {upload.reason}
        </Notice>
      );
    case "done":
      return <ImportResultNotice name={name} result={upload.result} />;
  }
}

function PasteBox(): ReactNode {
  const { add } = useImports();
  const [text, setText] = useState("");
  const write = useAction((text: string) => add([pastedFile(text)]));

  function submit(): void {
    // It stays until it is stored, and so does whatever was typed meanwhile.
    write.mutate(text, { onSuccess: (isTaken) => setText((current) => (isTaken && current === text ? "" : current)) });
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
      <Button type="submit" disabled={!text.trim() || write.isPending}>
        Import text
      </Button>
    </form>
  );
}

export function ImportView(): ReactNode {
  const { uploads } = useImports();
  const router = useRouter();
  const status = useServerStatus();
  const offersDemo = status?.isAdmin && !status.clusters.some(({ type }) => type === "recording");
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
      <ImportList />
      <SteadyArea>
        <Panel title="Found in imported files" actions={openOverview} className="overflow-clip">
          <IncidentList path="/incidents?cluster=files&limit=50" empty={<PanelMessage>Nothing yet.</PanelMessage>} />
        </Panel>
      </SteadyArea>
      {offersDemo && (
        <div className="flex flex-wrap items-center gap-3 text-muted">
          <LoadDemo onLoaded={(cluster) => router.push(withQuery("/", { cluster }))} />A recording of a test cluster,
          with its failures, proofs and fixes.
        </div>
      )}
    </div>
  );
}
