"use client";

import { SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { causeLabel } from "@/components/incidents/signals";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { counted } from "@/components/ui/numbers";
import { PageHeader } from "@/components/ui/page-header";
import { Prose } from "@/components/ui/prose";
import { SearchField } from "@/components/ui/search-field";
import { updateUrl } from "@/components/ui/url-state";
import type { CauseInfo } from "@/lib/model/finding";
import type { Overview } from "@/lib/model/views";
import { causesMentioning } from "./find-causes";

const EXAMPLES_SHOWN = 2;

function Cause({ cause, incidents }: { cause: CauseInfo; incidents?: number }): ReactNode {
  const { id, title, explanation, notThis, examples } = cause;
  return (
    <li
      id={id}
      className="grid grid-cols-1 gap-x-8 gap-y-2 scroll-mt-16 p-4 target:bg-accent-wash sm:p-5 lg:grid-cols-[13rem_minmax(0,1fr)_minmax(0,1fr)]"
    >
      <div>
        <h2 className="text-base font-semibold">{causeLabel(id)}</h2>
        <p className="font-mono text-xs text-muted">{id}</p>
        {incidents && (
          <Link
            href={withQuery("/", { cause: id, open: ["noise", "muted"] })}
            className="link mt-1 inline-block text-xs"
          >
            {counted(incidents, "incident")} here
          </Link>
        )}
      </div>
      <div className="grid content-start gap-1 text-soft">
        <p className="font-medium text-ink">{title}</p>
        <p>
          <Prose text={explanation} />
        </p>
        {notThis && (
          <p className="text-muted">
            <span className="font-medium">Not this: </span>
            <Prose text={notThis} />
          </p>
        )}
      </div>
      <ul aria-label="Examples" className="grid content-start gap-1.5">
        {examples.slice(0, EXAMPLES_SHOWN).map((example) => (
          <li key={example} className="rounded-md bg-inset px-3 py-2 font-mono text-xs text-soft wrap-anywhere">
            <LongText text={example} limit={200} />
          </li>
        ))}
      </ul>
    </li>
  );
}

export function CausesView(): ReactNode {
  const search = useSearchParams().get("q") ?? "";
  const query = useApi<{ causes: CauseInfo[] }>("/causes");
  const counts = useApi<Overview>("/overview").data?.facets.cause;
  const found = causesMentioning(query.data?.causes ?? [], search);
  const searchField = (
    <SearchField
      label="Search causes"
      placeholder="Search causes and examples"
      value={search}
      onChange={(q) => updateUrl({ q }, { replace: true })}
    />
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title="Causes" actions={<div className="flex w-80 max-w-full">{searchField}</div>}>
        What Retrace can recognise. A failure takes the cause of its innermost error, since that is what must be fixed.
      </PageHeader>
      <div className="card overflow-clip">
        <Loaded query={query}>
          {() =>
            found.length > 0 ? (
              <ul aria-label="Causes" className="divide-y">
                {found.map((cause) => (
                  <Cause
                    key={cause.id}
                    cause={cause}
                    incidents={counts?.find(({ value }) => value === cause.id)?.count || undefined}
                  />
                ))}
              </ul>
            ) : (
              <EmptyState icon={SearchX} title="No cause mentions that">
                To have an error diagnosed, paste it on the Import page.
              </EmptyState>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
