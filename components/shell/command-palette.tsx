import { Command } from "cmdk";
import { Clock, Cpu, Link2, type LucideIcon, Moon, Search, Sun, SunMoon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { controllerAddress, incidentAddress, withQuery } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { useCauseItems } from "@/components/causes/use-cause-items";
import { SEVERITY_SIGNALS } from "@/components/incidents/signals";
import { useShareableLink } from "@/components/share/use-shareable-link";
import { useObjectItems } from "@/components/trace/use-object-items";
import { copyText } from "@/components/ui/clipboard";
import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { showToast } from "@/components/ui/toast";
import { qualifiedName } from "@/lib/model/ref";
import type { ControllerSummary, Incident } from "@/lib/model/views";
import { usePreferences } from "./providers";
import { SECTIONS } from "./sections";

const SHOWN_PER_GROUP = 5;
const HINTS = { "j k": "Move through rows", "/": "Search", s: "Share", m: "Mute" };

interface Item {
  id?: string;
  label: string;
  icon: LucideIcon;
  keys?: string;
  run(): unknown;
}

function copyLink(link: string): Promise<void> {
  return copyText(link).then(
    () => showToast("The link was copied."),
    () => showToast("The link could not be copied."),
  );
}

function useItems(text: string): Record<string, Item[]> {
  const router = useRouter();
  const [, change] = usePreferences();
  const link = useShareableLink();
  const incidents = useApi<{ incidents: Incident[] }>(withQuery("/incidents", { q: text, limit: SHOWN_PER_GROUP }));
  const controllers = useApi<{ controllers: ControllerSummary[] }>("/controllers").data?.controllers ?? [];
  const causes = useCauseItems(text);
  const objects = useObjectItems(text).slice(0, SHOWN_PER_GROUP);
  const go = (href: string) => () => router.push(href);
  const matching = (items: Item[]): Item[] =>
    items.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));

  return {
    "Go to": matching(SECTIONS.map(({ label, icon, key, href }) => ({ label, icon, keys: `g ${key}`, run: go(href) }))),
    Actions: matching([
      { label: "Copy a link to this view", icon: Link2, run: () => copyLink(link()) },
      { label: "Use the dark theme", icon: Moon, run: () => change({ theme: "dark" }) },
      { label: "Use the light theme", icon: Sun, run: () => change({ theme: "light" }) },
      { label: "Use the system's theme", icon: SunMoon, run: () => change({ theme: "system" }) },
      { label: "Show times in UTC", icon: Clock, run: () => change({ clock: "utc" }) },
      { label: "Show local times", icon: Clock, run: () => change({ clock: "local" }) },
    ]),
    // Whoever types kind/name wants that object.
    Traces: text.includes("/") ? objects : [],
    // Results for earlier text are left out, or a quick Enter would open the wrong incident.
    Incidents: ((!incidents.isPlaceholderData && incidents.data?.incidents) || []).map(({ id, title, severity }) => ({
      id,
      label: title,
      icon: SEVERITY_SIGNALS[severity].icon,
      run: go(incidentAddress(id)),
    })),
    Controllers: matching(
      controllers.map((controller) => {
        const href = controllerAddress(controller.cluster, controller);
        return { id: href, label: qualifiedName(controller), icon: Cpu, run: go(href) };
      }),
    ).slice(0, SHOWN_PER_GROUP),
    Causes: causes.slice(0, SHOWN_PER_GROUP),
    Objects: text.includes("/") ? [] : objects,
    Search: text
      ? [{ label: `Search incidents for “${text}”`, icon: Search, run: go(withQuery("/", { q: text })) }]
      : [],
  };
}

function Keys({ keys }: { keys: string }): ReactNode {
  return keys.split(" ").map((key) => <Kbd key={key}>{key}</Kbd>);
}

export function CommandPalette({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState("");
  const [moved, setMoved] = useState<string>();
  const groups = Object.entries(useItems(text.trim())).filter(([, items]) => items.length > 0);
  const values = groups.flatMap(([, items]) => items.map(({ id, label }) => id ?? label));

  function choose(item: Item): void {
    onClose();
    item.run();
  }

  return (
    <Dialog title="Command palette" onClose={onClose} className="max-w-2xl">
      <Command
        // Results arrive after the text, and the best of them should be the one that Enter takes.
        label="Command palette"
        loop
        shouldFilter={false}
        vimBindings={false}
        value={moved && values.includes(moved) ? moved : values[0]}
        onValueChange={(value) => setMoved(value === values[0] ? undefined : value)}
      >
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder="Jump to an incident, a controller or a page…"
          className="h-12 w-full border-b px-4 text-base outline-none"
        />
        <Command.List className="max-h-[min(26rem,60vh)] scroll-py-2 overflow-y-auto px-1.5 pb-1.5">
          {groups.map(([heading, items]) => (
            <Command.Group key={heading} heading={<span className="caption block px-2.5 pt-2.5 pb-1">{heading}</span>}>
              {items.map((item) => (
                <Command.Item
                  key={item.id ?? item.label}
                  value={item.id ?? item.label}
                  onSelect={() => choose(item)}
                  className="flex cursor-pointer items-center gap-1 rounded-md px-2.5 py-1.5 aria-selected:bg-hover"
                >
                  <item.icon className="mr-1.5 text-muted" />
                  <span className="line-clamp-2 flex-1 wrap-anywhere">{item.label}</span>
                  {item.keys && <Keys keys={item.keys} />}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
      <p className="flex gap-4 border-t px-4 py-2 text-xs text-muted max-sm:hidden">
        {Object.entries(HINTS).map(([keys, action]) => (
          <span key={keys} className="flex items-center gap-1">
            <Keys keys={keys} />
            {action}
          </span>
        ))}
      </p>
    </Dialog>
  );
}
