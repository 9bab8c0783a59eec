import { CircleCheck, EyeOff, LoaderCircle, SearchX, TriangleAlert } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { Button, buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { counted } from "@/components/ui/numbers";
import { blindSpotsIn, followedClusters } from "@/lib/model/sight";
import { clearFilters } from "./active-filters";
import { FILTER_NAMES } from "./filters";

/** An empty list has several meanings, and "could not look" must never read as "nothing wrong". */
export function NoIncidents(): ReactNode {
  const params = useSearchParams();
  const status = useServerStatus();
  const followed = followedClusters(status?.clusters ?? []);
  const blindSpots = blindSpotsIn(followed.length > 0 ? followed : (status?.clusters ?? []));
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
  if (followed.length > 0 && followed.every(({ sight }) => sight === "not-reading")) {
    const actions = (
      <>
        {seeSources}
        <Link href="/import" className={buttonStyle()}>
          Read a file or the demo
        </Link>
      </>
    );
    return (
      <EmptyState icon={TriangleAlert} title="Retrace is not reading" actions={actions}>
        {blindSpots[0]} Anything may be failing unseen.
      </EmptyState>
    );
  }
  if (!status || status.importing || followed.some(({ state }) => state === "connecting")) {
    return (
      <EmptyState icon={LoaderCircle} title="Still reading">
        Incidents appear here as they are found.
      </EmptyState>
    );
  }
  if (status.viewer) {
    return (
      <EmptyState icon={EyeOff} title="No incidents that you may see" actions={seeSources}>
        Retrace shows you only what your own rights in the cluster let you read.
      </EmptyState>
    );
  }
  if (blindSpots.length > 0) {
    return (
      <EmptyState icon={EyeOff} title="No incidents in what Retrace can read" actions={seeSources}>
        {blindSpots[0]} {blindSpots.length > 1 && `Sources lists ${counted(blindSpots.length - 1, "more blind spot")}.`}
      </EmptyState>
    );
  }
  if (followed.length === 0) {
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
