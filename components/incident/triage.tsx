import { Bell, BellOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Time } from "@/components/time/time";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { IncidentDetail } from "@/lib/model/views";

const MUTES = [
  ["Until it gets worse", undefined],
  ["For 1 hour", "1h"],
  ["For 8 hours", "8h"],
  ["For 1 day", "24h"],
  ["For 1 week", "168h"],
] as const;

export function MuteMenu({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const mute = useAction((duration?: string) => send("PUT", `${incidentAddress(id)}/mute`, { for: duration }));
  useShortcuts({ m: () => setOpen(true) });
  return (
    <Popover
      label="Mute"
      trigger={<Button icon={BellOff}>Mute</Button>}
      open={open}
      onOpenChange={setOpen}
      className="w-56 p-1"
    >
      {MUTES.map(([label, duration]) => (
        <button
          key={label}
          type="button"
          onClick={() => mute.mutate(duration, { onSuccess: () => setOpen(false) })}
          className="menu-item"
        >
          {label}
        </button>
      ))}
      <ErrorNotice error={mute.error} />
    </Popover>
  );
}

export function MuteNotice({ incident: { id, mute } }: { incident: IncidentDetail }): ReactNode {
  const unmute = useAction(() => send("DELETE", `${incidentAddress(id)}/mute`));
  if (!mute) return null;
  const action = (
    <Button small icon={Bell} onClick={() => unmute.mutate()}>
      Unmute
    </Button>
  );
  return (
    <>
      <Notice tone="neutral" icon={BellOff} action={action}>
        Muted{mute.by && ` by ${mute.by}`} until{" "}
        {mute.until ? <Time at={mute.until} style="day-minute" /> : "it gets worse"}. Its failures are still recorded.
      </Notice>
      <ErrorNotice error={unmute.error} />
    </>
  );
}
