/** Plain sentences for any channel. They may hold log text. */
import type { Fix } from "@/lib/model/diagnosis";
import { counted, describeResource, detailWithoutWarning } from "@/lib/reports/phrases";
import type { Notification } from "./notification";

const NAMED_RESOURCES = 3;

export function describeAffected({ resources, resourceCount }: Notification["incident"]): string {
  const named = resources.slice(0, NAMED_RESOURCES).map(describeResource);
  const rest = resourceCount - named.length;
  return named.join(", ") + (rest > 0 ? ` and ${counted(rest, "more resource")}` : "");
}

/** What the cluster confirmed, or else what the cause means. */
export function describeDiagnosis({ checks, explanation }: Notification["incident"]): string {
  const proof = checks.find(({ result }) => result === "confirmed");
  return proof ? `Confirmed: ${proof.detail}` : explanation;
}

/** The warning comes first, so that shortening the text can never separate a fix from it. */
export function describeFix(fix: Fix): string {
  const warning = fix.warning ? ` What would be lost: ${fix.warning}` : "";
  return `Fix (${fix.risk}): ${fix.title}.${warning} ${detailWithoutWarning(fix)}`;
}

export function fixSteps({ manifest, commands }: Fix): string {
  return [manifest?.trimEnd(), ...commands].filter(Boolean).join("\n");
}
