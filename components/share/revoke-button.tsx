import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { snapshotAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";

/** For the snapshot's own page, which is all that is left once its incident, and so its Share dialog, has gone. */
export function RevokeButton({ id }: { id: string }): ReactNode {
  const revoke = useAction(async () => {
    await send("DELETE", snapshotAddress(id));
    location.reload();
  });
  return (
    <Popover
      label="Revoke this snapshot"
      trigger={<Button icon={Ban}>Revoke</Button>}
      className="grid w-72 gap-2.5 p-3"
    >
      <p>This erases the snapshot, and its link stops working for everyone. It cannot be undone.</p>
      <ErrorNotice error={revoke.error} />
      <Button variant="primary" disabled={revoke.isPending || revoke.isSuccess} onClick={() => revoke.mutate()}>
        Revoke for everyone
      </Button>
    </Popover>
  );
}
