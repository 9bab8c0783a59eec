import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { useAction } from "./hooks";
import { ErrorNotice } from "./loaded";

interface ConfirmActionProps {
  label: string;
  trigger: ReactElement;
  /** The words on the button that does it. */
  confirmation: string;
  action(): Promise<unknown>;
  /** What will be lost. */
  children: ReactNode;
}

/** Asks before a write that cannot be undone. */
export function ConfirmAction({ label, trigger, confirmation, action, children }: ConfirmActionProps): ReactNode {
  const [open, setOpen] = useState(false);
  const write = useAction(action);
  return (
    <Popover label={label} trigger={trigger} open={open} onOpenChange={setOpen} className="grid w-72 gap-2.5 p-3">
      <p className="wrap-anywhere">{children}</p>
      <ErrorNotice error={write.error} />
      <Button
        variant="primary"
        disabled={write.isPending || write.isSuccess}
        onClick={() => write.mutate(undefined, { onSuccess: () => setOpen(false) })}
      >
        {confirmation}
      </Button>
    </Popover>
  );
}
