"use client";

import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { snapshotAddress } from "@/components/api/addresses";
import { ApiError } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { Missing } from "@/components/shell/missing";
import { Skeleton } from "@/components/ui/skeleton";

/** Next.js hands a 404 page nothing, so this asks the API which kind of missing it is. */
export function MissingSnapshot(): ReactNode {
  const { error, isLoading, isFetched } = useApi(snapshotAddress(useParams<{ id: string }>().id));
  if (isLoading && !isFetched) return <Skeleton />;
  return error instanceof ApiError && error.status === 410 ? (
    <Missing title="This snapshot was revoked">Whoever shared it has withdrawn it. Ask them for a new link.</Missing>
  ) : (
    <Missing title="Snapshot not found">
      The link may be incomplete, come from another Retrace, or show something that you may not read.
    </Missing>
  );
}
