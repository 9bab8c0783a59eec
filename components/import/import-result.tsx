import { CircleCheck, CircleSlash, CopyCheck, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { counted, formatCount } from "@/components/ui/numbers";
import type { ImportResult } from "@/lib/model/views";

const OUTCOMES: Record<
  ImportResult["outcome"],
  { icon: LucideIcon; tone: "good" | "neutral" | "caution"; ending: string }
> = {
  read: { icon: CircleCheck, tone: "good", ending: ":" },
  "already-imported": { icon: CopyCheck, tone: "neutral", ending: " was already imported." },
  skipped: { icon: CircleSlash, tone: "caution", ending: " was skipped." },
};

function summaryOf({ outcome, sameAs, files, lines, failures, known, incidentIds }: ImportResult): string {
  const incidents = counted(incidentIds.length, "incident");
  if (outcome === "skipped") return "Nothing was stored.";
  if (outcome === "already-imported") {
    const why = sameAs ? `It has the same text as ${sameAs}` : `All of its failures are in ${incidents} already`;
    return `${why}, so nothing was counted again.`;
  }
  const read = lines > 0 ? `${counted(lines, "line")} read${files > 1 ? ` in ${counted(files, "file")}` : ""}, ` : "";
  if (incidentIds.length === 0) return `${read}no failures found.`;
  if (known === 0) return `${read}${counted(failures, "failure")} in ${incidents}.`;
  return `${read}${counted(failures, "new failure")} in ${incidents}. Those that were imported before were not counted again.`;
}

function describeSkipped({ count, names }: ImportResult["skipped"]): string {
  const more = count > names.length ? ` and ${formatCount(count - names.length)} more` : "";
  return `Skipped as a page, an image, a script or a key: ${names.join(", ")}${more}.`;
}

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return (
    <ul className="list-disc pl-4 empty:hidden">
      {[...new Set(warnings)].map((warning) => (
        <li key={warning}>{warning}</li>
      ))}
    </ul>
  );
}

export function ImportResultNotice({ name, result }: { name: string; result: ImportResult }): ReactNode {
  const { outcome, warnings, skipped } = result;
  const { icon, tone, ending } = OUTCOMES[outcome];
  return (
    <Notice role="status" tone={warnings.length > 0 ? "caution" : tone} icon={icon} title={name + ending}>
      {summaryOf(result)}
      <Warnings warnings={skipped.count > 0 ? [...warnings, describeSkipped(skipped)] : warnings} />
    </Notice>
  );
}
