import {
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleSlash,
  CircleX,
  EyeOff,
  Hourglass,
} from "lucide-react";
import type { Signal } from "@/components/ui/badge";
import type { TraceState } from "@/lib/model/views";

export const TRACE_SIGNALS: Record<TraceState, Signal> = {
  ready: { label: "Ready", icon: CircleCheck, tone: "good" },
  waiting: { label: "Held up", icon: Hourglass, tone: "caution" },
  progressing: { label: "Not ready", icon: CircleDashed, tone: "caution" },
  failing: { label: "Failing", icon: CircleX, tone: "danger" },
  missing: { label: "Missing", icon: CircleSlash, tone: "danger" },
  suspended: { label: "Idle", icon: CirclePause, tone: "caution" },
  unknown: { label: "Unknown", icon: CircleHelp, tone: "neutral" },
  unread: { label: "Not read", icon: EyeOff, tone: "neutral" },
};
