"use client";

import { Camera } from "lucide-react";
import type { ReactNode } from "react";
import { incidentAddress, snapshotAddress } from "@/components/api/addresses";
import { usePagedList } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import type { ListedSnapshot } from "@/lib/model/views";
import { SnapshotActions } from "./snapshot-actions";

const keyOf = ({ id }: ListedSnapshot): string => id;

function SnapshotRow({ snapshot }: { snapshot: ListedSnapshot }): ReactNode {
  const { id, title, createdAt, createdBy, masked, incidentId, hasIncident } = snapshot;
  return (
    <li className="flex gap-x-4 gap-y-1 py-2.5 pr-2 pl-4 max-sm:flex-col sm:items-center">
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title === null ? (
          <p className="text-base text-muted">You may no longer see what this snapshot shows.</p>
        ) : (
          <Link
            data-row
            href={snapshotAddress(id)}
            className="line-clamp-3 w-fit text-base font-medium hover:underline"
          >
            {title}
          </Link>
        )}
        <p className="mt-0.5 text-xs text-muted">
          <Time at={createdAt} />
          {createdBy && ` · by ${createdBy}`}
          {masked ? " · Masked" : " · Real names"}
          {title !== null && " · "}
          {title !== null &&
            (hasIncident ? (
              <Link href={incidentAddress(incidentId)} className="underline hover:text-ink">
                The incident now
              </Link>
            ) : (
              "Its incident is gone"
            ))}
        </p>
      </div>
      <SnapshotActions snapshot={snapshot} />
    </li>
  );
}

export function SnapshotsView(): ReactNode {
  const list = usePagedList("/snapshots?limit=50", "snapshots", keyOf);
  return (
    <div className="mx-auto grid max-w-5xl grid-cols-1 gap-4">
      <PageHeader title="Snapshots">
        Frozen pages of incidents. Each outlives its incident, until it is revoked.
      </PageHeader>
      <div className="card">
        <Loaded query={list}>
          {(snapshots) =>
            snapshots.length === 0 ? (
              <EmptyState icon={Camera} title="There are no snapshots">
                To make one, open an incident and choose Share.
              </EmptyState>
            ) : (
              <ul aria-label="Snapshots" className="divide-y">
                {snapshots.map((snapshot) => (
                  <SnapshotRow key={snapshot.id} snapshot={snapshot} />
                ))}
              </ul>
            )
          }
        </Loaded>
        <LoadMore list={list} label="Show more snapshots" />
      </div>
    </div>
  );
}
