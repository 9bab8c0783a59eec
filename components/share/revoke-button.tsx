import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { snapshotAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { ConfirmAction } from "@/components/api/confirm-action";
import { Button } from "@/components/ui/button";

export function RevokeButton({ id, small, onRevoked }: { id: string; small?: boolean; onRevoked?(): void }): ReactNode {
  return (
    <ConfirmAction
      label="Revoke this snapshot"
      trigger={<Button {...(small ? { small, variant: "ghost" } : { icon: Ban })}>Revoke</Button>}
      confirmation="Revoke for everyone"
      action={() => send("DELETE", snapshotAddress(id)).then(onRevoked)}
    >
      This erases the snapshot, and its link stops working for everyone. It cannot be undone.
    </ConfirmAction>
  );
}
