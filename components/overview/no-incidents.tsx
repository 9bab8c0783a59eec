import { CircleCheck, EyeOff, LoaderCircle, SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useApi, useServerStatus } from "@/components/api/hooks";
import { isBlind } from "@/components/sources/signals";
import { Button, buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { counted } from "@/components/ui/numbers";
import type { SourceView } from "@/lib/model/views";
import { clearFilters } from "./active-filters";
import { FILTER_NAMES } from "./filters";

/** An empty list has several meanings, and "could not look" must never read as "nothing wrong". */
export function NoIncidents(): ReactNode {
  const params = useSearchParams();
  const status = useServerStatus();
  const sources = useApi<{ sources: SourceView[] }>("/sources").data?.sources;
  const blind = sources?.filter(isBlind).length ?? 0;
  const seeSources = (
    <Link href="/sources" className={buttonStyle()}>
      See what is being read
    </Link>
  );

  if (FILTER_NAMES.some((name) => params.get(name))) {
    return (
      <EmptyState
        icon={SearchX}
        title="No incident matches"
        actions={<Button onClick={clearFilters}>Clear filters</Button>}
      >
        Try a wider time range, fewer filters, or a resource's name such as shop/web.
      </EmptyState>
    );
  }
  if (!sources || status?.importing || status?.clusters.some(({ state }) => state === "connecting")) {
    return (
      <EmptyState icon={LoaderCircle} title="Still reading">
        Incidents appear here as they are found.
      </EmptyState>
    );
  }
  if (status?.viewer) {
    return (
      <EmptyState icon={EyeOff} title="No incidents that you may see" actions={seeSources}>
        Retrace shows you only what your own rights in the cluster let you read.
      </EmptyState>
    );
  }
  if (blind > 0) {
    return (
      <EmptyState icon={EyeOff} title="No incidents in what Retrace can read" actions={seeSources}>
        {counted(blind, "source")} could not be read, so something may be failing unseen.
      </EmptyState>
    );
  }
  if (!status?.clusters.some(({ state }) => state === "streaming")) {
    return (
      <EmptyState icon={CircleCheck} title="No incidents in what was read" actions={seeSources}>
        No cluster is being followed now.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title="Nothing needs attention" actions={seeSources}>
      A failure to reconcile will appear here within seconds, with its cause and a fix.
    </EmptyState>
  );
}
