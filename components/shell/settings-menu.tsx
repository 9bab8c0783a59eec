import { CircleUser, LogOut, Settings2 } from "lucide-react";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { announceSignOut } from "@/components/api/session";
import { Button, IconButton } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { Segmented } from "@/components/ui/segmented";
import { CLOCKS, THEMES } from "./preferences";
import { usePreferences } from "./providers";

export function SettingsMenu(): ReactNode {
  const [{ theme, clock }, change] = usePreferences();
  const status = useServerStatus();
  const viewer = status?.viewer;
  const trigger = viewer ? (
    <Button small variant="ghost" icon={CircleUser} aria-label={`Settings, signed in as ${viewer.name}`}>
      <span className="max-w-40 truncate max-lg:hidden">{viewer.name}</span>
    </Button>
  ) : (
    <IconButton icon={Settings2} label="Settings" />
  );
  return (
    <Popover label="Settings" trigger={trigger} className="w-72 divide-y">
      <div className="grid grid-cols-[auto_1fr] items-center gap-x-5 gap-y-2 p-3">
        Theme
        <Segmented label="Theme" options={THEMES} value={theme} onChange={(theme) => change({ theme })} />
        Times
        <Segmented label="Times" options={CLOCKS} value={clock} onChange={(clock) => change({ clock })} />
      </div>
      {viewer && (
        <form
          method="post"
          action="/auth/logout"
          onSubmit={announceSignOut}
          className="flex items-center justify-between gap-3 p-3"
        >
          <p className="min-w-0 wrap-anywhere">
            <span className="caption block">Signed in as</span>
            {viewer.name}
          </p>
          <Button small type="submit" icon={LogOut}>
            Sign out
          </Button>
        </form>
      )}
      {status && <p className="px-3 py-2 text-xs text-muted">Retrace {status.version}</p>}
    </Popover>
  );
}
