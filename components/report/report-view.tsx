"use client";

import { Download, VenetianMask } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { API_ROOT } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { CopyLinkButton } from "@/components/share/copy-link-button";
import { Time } from "@/components/time/time";
import { Button, buttonStyle } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Columns, Panel, PanelMessage } from "@/components/ui/panel";
import { Segmented } from "@/components/ui/segmented";
import { updateUrl } from "@/components/ui/url-state";
import type { PeriodReport } from "@/lib/model/api/period-report";
import { REPORT_SECTIONS, UNSEEN_SECTION } from "@/lib/model/report-sections";
import { reportPath } from "./report-path";
import { ReportPanel } from "./report-section";

const PERIODS: Record<string, string> = { "1h": "1h", "8h": "8h", "24h": "24h", "3d": "3d", "7d": "7d" };
const FORMATS = { markdown: "Markdown", html: "HTML", json: "JSON" };

function Unseen({ unseen }: Pick<PeriodReport, "unseen">): ReactNode {
  return (
    <Panel title={UNSEEN_SECTION.heading} note={unseen.length > 0 && unseen.length}>
      {unseen.length === 0 && <PanelMessage>{UNSEEN_SECTION.none}</PanelMessage>}
      <ul className="divide-y">
        {unseen.map((sentence) => (
          <li key={sentence} className="px-4 py-2.5 text-soft wrap-anywhere">
            {sentence}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function ReportView(): ReactNode {
  const params = useSearchParams();
  const query = useApi<PeriodReport>(reportPath(params));
  const [since, masked] = [params.get("since") ?? "24h", params.get("mask") === "true"];
  const actions = (
    <>
      <Segmented<string>
        label="Period"
        options={PERIODS}
        value={since}
        onChange={(chosen) => updateUrl({ since: chosen })}
      />
      <Button
        icon={VenetianMask}
        aria-pressed={masked}
        onClick={() => updateUrl({ mask: masked ? undefined : "true" })}
      >
        Mask names
      </Button>
      {Object.entries(FORMATS).map(([format, label]) => (
        <a key={format} download href={API_ROOT + reportPath(params, { format })} className={buttonStyle()}>
          <Download />
          {label}
        </a>
      ))}
      <CopyLinkButton />
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title="Report" actions={actions}>
        {query.data && (
          <>
            <Time at={query.data.from} /> to <Time at={query.data.to} />
            {query.data.masked && ". Names are masked, and notes left out."}
          </>
        )}
      </PageHeader>
      <Loaded query={query}>
        {(report) => (
          <Columns aside={<Unseen unseen={report.unseen} />}>
            {REPORT_SECTIONS.map((section) => (
              <ReportPanel key={section.key} section={section} report={report} />
            ))}
          </Columns>
        )}
      </Loaded>
    </div>
  );
}
