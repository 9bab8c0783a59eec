import {
  Bell,
  BellOff,
  CircleCheck,
  Crown,
  Flag,
  KeyRound,
  MessageSquare,
  Package,
  Pencil,
  Plus,
  Power,
  RotateCcw,
  ToggleLeft,
  Trash2,
  Unplug,
} from "lucide-react";
import type { Signal } from "@/components/ui/badge";
import type { MarkType } from "@/lib/model/mark";

export const MARK_SIGNALS: Record<MarkType, Signal> = {
  created: { label: "Created", icon: Plus, tone: "neutral" },
  spec: { label: "Spec change", icon: Pencil, tone: "accent" },
  condition: { label: "Condition", icon: ToggleLeft, tone: "neutral" },
  deleted: { label: "Deleted", icon: Trash2, tone: "neutral" },
  image: { label: "New image", icon: Package, tone: "accent" },
  restart: { label: "Restart", icon: Power, tone: "caution" },
  leader: { label: "New leader", icon: Crown, tone: "neutral" },
  rbac: { label: "RBAC change", icon: KeyRound, tone: "accent" },
  gap: { label: "Gap in the stream", icon: Unplug, tone: "neutral" },
  opened: { label: "Opened", icon: Flag, tone: "danger" },
  recovered: { label: "Recovered", icon: CircleCheck, tone: "good" },
  regressed: { label: "Regressed", icon: RotateCcw, tone: "caution" },
  muted: { label: "Muted", icon: BellOff, tone: "neutral" },
  unmuted: { label: "Unmuted", icon: Bell, tone: "neutral" },
  note: { label: "Note", icon: MessageSquare, tone: "accent" },
};
