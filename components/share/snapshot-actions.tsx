import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { snapshotAddress } from "@/components/api/addresses";
import { CopyButton } from "@/components/ui/copy-button";
import type { ListedSnapshot } from "@/lib/model/views";
import { RevokeButton } from "./revoke-button";
import { useShareableLink } from "./use-shareable-link";

export function SnapshotActions({ snapshot: { id, mayRevoke } }: { snapshot: ListedSnapshot }): ReactNode {
  const link = useShareableLink();
  return (
    <div className="flex shrink-0">
      <CopyButton
        small
        variant="ghost"
        icon={Link2}
        label="Copy"
        aria-label="Copy the snapshot's link"
        text={() => link(snapshotAddress(id))}
      />
      {mayRevoke && <RevokeButton small id={id} />}
    </div>
  );
}
