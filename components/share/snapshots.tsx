import { Camera, Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { incidentAddress, snapshotAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import type { SnapshotInfo } from "@/lib/model/views";
import { useShareableLink } from "./use-shareable-link";

export function Snapshots({ incidentId, mask }: { incidentId: string; mask: boolean }): ReactNode {
  const path = `${incidentAddress(incidentId)}/snapshots`;
  const link = useShareableLink();
  const list = useApi<{ snapshots: SnapshotInfo[] }>(path);
  const create = useAction(() => send("POST", path, { mask }));
  const revoke = useAction((id: string) => send("DELETE", snapshotAddress(id)));
  return (
    <>
      <Button small icon={Camera} disabled={create.isPending} onClick={() => create.mutate()} className="w-fit">
        Create a snapshot
      </Button>
      <ErrorNotice error={create.error ?? revoke.error ?? list.error} />
      <ul aria-label="Snapshots" className="max-h-36 divide-y overflow-y-auto rounded-md border empty:hidden">
        {list.data?.snapshots.map(({ id, createdAt, createdBy, masked }) => (
          <li key={id} className="flex items-center py-1 pr-1 pl-2.5 text-xs">
            <p className="min-w-0 flex-1">
              <a href={snapshotAddress(id)} target="_blank" rel="noreferrer" className="link">
                <Time at={createdAt} />
              </a>
              <span className="block truncate text-muted">
                {masked ? "Masked" : "Real names"}
                {createdBy && ` · ${createdBy}`}
              </span>
            </p>
            <CopyButton
              small
              variant="ghost"
              icon={Link2}
              label="Copy"
              aria-label="Copy the snapshot's link"
              text={() => link(snapshotAddress(id))}
            />
            <Button small variant="ghost" onClick={() => revoke.mutate(id)}>
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}
