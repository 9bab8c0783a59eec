import { createHash } from "node:crypto";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { qualifiedName } from "@/lib/model/ref";

/** Ids are public. A change to what follows needs a new version here, and aliases from the old ids. */
const VERSION = "v1";

/** One controller is `widget` in its log, `widget-controller` in its events, and unnamed in its conditions. */
export function controllerKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?:[-_]parent)?[-_]?(?:controller|reconciler)$/, "")
    .replace(/[^a-z0-9]/g, "");
}

/** The controller and the kind, or just one where they are named alike or the other is unknown. */
export function subjectOf(controller: string | undefined, kind: string | undefined): string {
  const byController = controller ? controllerKey(controller) : "";
  const byKind = kind?.toLowerCase() ?? "";
  return byController && byKind && byController !== byKind ? `${byController}/${byKind}` : byController || byKind;
}

export function fingerprintOf(
  { cause, culprit, template }: Pick<Finding, "cause" | "culprit" | "template">,
  subject: string,
): string {
  return culprit
    ? `${VERSION}|${cause}|${culprit.type} ${qualifiedName(culprit)}`
    : `${VERSION}|${cause}|${subject}|${template}`;
}

/** The fingerprint that is stored and shown, and the one that the id is a hash of. They differ only by redaction. */
export function fingerprintsOf(entry: Entry, finding: Finding): { shown: string; hashed: string } {
  const isByCulprit = finding.culprit && (finding.idBasis ?? finding).culprit;
  const subject = isByCulprit ? "" : subjectOf(entry.controller, (finding.object ?? entry.object)?.kind);
  const shown = fingerprintOf(finding, subject);
  return { shown, hashed: finding.idBasis ? fingerprintOf(finding.idBasis, subject) : shown };
}

export function incidentId(scopeKey: string, fingerprint: string): string {
  return createHash("sha256").update(`${scopeKey}\n${fingerprint}`).digest("hex").slice(0, 16);
}
