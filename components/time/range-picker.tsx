import { CalendarClock, ChevronDown } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Popover, PopoverChoice } from "@/components/ui/popover";
import { updateUrl } from "@/components/ui/url-state";
import { HOUR, parseDuration } from "@/lib/model/time";
import { useNow, useZone } from "./clock";
import { formatSpan, formatTime, parseWallClock, wallClock } from "./format";
import { resolveTime, type Span, spanParams } from "./range";

const PRESETS = new Map([
  ["", "All time"],
  ["15m", "Last 15 minutes"],
  ["1h", "Last hour"],
  ["6h", "Last 6 hours"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
]);

function CustomRange({ initial, onApply }: { initial: Span; onApply(span: Span): void }): ReactNode {
  const zone = useZone();
  const [from, setFrom] = useState(wallClock(initial.from, zone).slice(0, 19));
  const [to, setTo] = useState(wallClock(initial.to, zone).slice(0, 19));
  const field = { type: "datetime-local", step: 1, required: true, className: "field mt-1 w-full text-ink" };
  return (
    <form
      className="grid gap-2 border-t p-3"
      action={() => onApply({ from: parseWallClock(from, zone), to: parseWallClock(to, zone) })}
    >
      <label className="caption">
        From ({zone})
        <input {...field} value={from} onChange={(event) => setFrom(event.target.value)} />
      </label>
      <label className="caption">
        To
        <input {...field} min={from} value={to} onChange={(event) => setTo(event.target.value)} />
      </label>
      <Button type="submit">Apply range</Button>
    </form>
  );
}

/** Edits the URL's `from` and `to`. */
export function RangePicker(): ReactNode {
  const params = useSearchParams();
  const [open, setOpen] = useState(false);
  const now = useNow();
  const zone = useZone();
  const from = resolveTime(params.get("from"), now);
  const to = resolveTime(params.get("to"), now);
  const preset = params.has("to") ? undefined : (params.get("from") ?? "");

  function describe(): string {
    if ((params.get("from") && from === undefined) || (params.get("to") && to === undefined)) return "Unreadable range";
    if (to === undefined && preset && parseDuration(preset)) return PRESETS.get(preset) ?? `Last ${preset}`;
    if (from === undefined) return to === undefined ? "All time" : `Until ${formatTime(to, zone, "day-minute")}`;
    return to === undefined ? `Since ${formatTime(from, zone, "day-minute")}` : formatSpan(from, to, zone);
  }

  function apply(span: Span): void {
    updateUrl(spanParams(span));
    setOpen(false);
  }

  const trigger = (
    <Button icon={CalendarClock} className="tabular-nums">
      <span className="sr-only">Time range: </span>
      {describe()}
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <Popover label="Time range" trigger={trigger} open={open} onOpenChange={setOpen} className="w-64">
      <div className="p-1">
        {[...PRESETS].map(([value, label]) => (
          <PopoverChoice key={value} chosen={value === preset} onChoose={() => updateUrl({ from: value, to: "" })}>
            {label}
          </PopoverChoice>
        ))}
      </div>
      <CustomRange initial={{ from: from ?? now - HOUR, to: to ?? now }} onApply={apply} />
    </Popover>
  );
}
