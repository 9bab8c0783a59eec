import {
  BookOpen,
  Cable,
  Camera,
  ClipboardList,
  Cpu,
  type LucideIcon,
  ScrollText,
  Siren,
  Upload,
  Zap,
} from "lucide-react";

interface Section {
  label: string;
  href: string;
  icon: LucideIcon;
  /** The key that goes there after `g`. */
  key: string;
  /** The first segments of the other paths that belong to it. */
  includes?: string[];
  /** On a narrow screen, only its icon is shown. */
  shrinks?: boolean;
}

export const SECTIONS: Section[] = [
  { label: "Incidents", href: "/", icon: Siren, key: "i", includes: ["incidents", "resource"] },
  { label: "Controllers", href: "/controllers", icon: Cpu, key: "c", includes: ["controller"] },
  { label: "Logs", href: "/logs", icon: ScrollText, key: "l" },
  { label: "Events", href: "/events", icon: Zap, key: "e" },
  { label: "Report", href: "/report", icon: ClipboardList, key: "r", shrinks: true },
  { label: "Sources", href: "/sources", icon: Cable, key: "s" },
  { label: "Causes", href: "/causes", icon: BookOpen, key: "a" },
  { label: "Snapshots", href: "/snapshots", icon: Camera, key: "n", shrinks: true },
  { label: "Import", href: "/import", icon: Upload, key: "u", shrinks: true },
];
