import { Camera } from "lucide-react";
import type { ReactNode } from "react";
import { incidentAddress, snapshotAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { Button } from "@/components/ui/button";
import type { ListedSnapshot } from "@/lib/model/views";
import { SnapshotActions } from "./snapshot-actions";

export function Snapshots({ incidentId, mask }: { incidentId: string; mask: boolean }): ReactNode {
  const path = `${incidentAddress(incidentId)}/snapshots`;
  const list = useApi<{ snapshots: ListedSnapshot[] }>(path);
  const create = useAction(() => send("POST", path, { mask }));
  return (
    <>
      <Button small icon={Camera} disabled={create.isPending} onClick={() => create.mutate()} className="w-fit">
        Create a snapshot
      </Button>
      <ErrorNotice error={create.error ?? list.error} />
      <ul aria-label="Snapshots" className="max-h-36 divide-y overflow-y-auto rounded-md border empty:hidden">
        {list.data?.snapshots.map((snapshot) => (
          <li key={snapshot.id} className="flex items-center py-1 pr-1 pl-2.5 text-xs">
            <p className="min-w-0 flex-1">
              <a href={snapshotAddress(snapshot.id)} target="_blank" rel="noreferrer" className="link">
                <Time at={snapshot.createdAt} />
              </a>
              <span className="block truncate text-muted">
                {snapshot.masked ? "Masked" : "Real names"}
                {snapshot.createdBy && ` · ${snapshot.createdBy}`}
              </span>
            </p>
            <SnapshotActions snapshot={snapshot} />
          </li>
        ))}
      </ul>
    </>
  );
}
