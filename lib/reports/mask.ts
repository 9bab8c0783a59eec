import { isRecord } from "@/lib/model/json";
import type { IncidentReport } from "@/lib/model/views";
import { learnNamesInText } from "./masking/names-in-text";
import { type NameKind, Pseudonyms } from "./masking/pseudonyms";
import { plainText } from "./plain-text";

/** Fields that hold a name, wherever in a report they are. */
const NAME_FIELDS = new Map<string, NameKind>([
  ["namespace", "namespace"],
  ["targetNamespace", "namespace"],
  ["context", "context"],
  ["pod", "pod"],
  ["name", "name"],
  ["targetName", "name"],
  ["workload", "name"],
  ["container", "name"],
  ["image", "name"],
  ["holder", "name"],
  ["webhook", "name"],
  ["policy", "name"],
  ["binding", "name"],
  ["quota", "name"],
  ["principal", "account"],
  ["subject", "account"],
  ["by", "user"],
]);

/** Times and enumerations. They hold no names, and pages depend on their exact values. */
const FIXED_FIELDS = new Set(
  `createdAt firstSeen lastSeen nextRetryAt time until at from to status severity cause type kind result risk audience
  witness relation variant`.split(/\s+/),
);

/**
 * A copy in which each name has the same pseudonym in every string. Names come from the report's fields and from their
 * shape in its text, so one that appears only in a sentence of an unknown form stays: people must preview the result.
 */
export function maskReport(report: IncidentReport): IncidentReport {
  return maskReports([report])[0] as IncidentReport;
}

/** With one set of pseudonyms for them all. */
export function maskReports(reports: IncidentReport[]): IncidentReport[] {
  const pseudonyms = new Pseudonyms();
  for (const { cluster, related, culprit } of reports.map(({ incident }) => incident)) {
    for (const label of [cluster, ...related.map((other) => other.cluster)]) {
      pseudonyms.learn("cluster", label?.name);
      pseudonyms.learn("id", label?.key);
    }
    if (culprit?.type === "ServiceAccount") pseudonyms.learn("account", culprit.name);
  }

  const texts = new Set<string>();
  const visible = mapStrings(withoutOtherTitles(reports), "", (value, field) => {
    const text = plainText(value);
    const kind = NAME_FIELDS.get(field);
    // Kubernetes' own users keep their form, and the patterns mask their parts.
    if (kind && !text.startsWith("system:")) pseudonyms.learn(kind, text);
    texts.add(text);
    return text;
  });
  for (const text of texts) learnNamesInText(text, pseudonyms);

  return mapStrings(visible, "", pseudonyms.replacer()).map((report) => ({ ...report, masked: true }));
}

/** The title of an incident that is not among the reports holds names that no field here gives away. */
function withoutOtherTitles(reports: IncidentReport[]): IncidentReport[] {
  const ids = new Set(reports.map(({ incident }) => incident.id));
  return reports.map(({ incident, ...report }) => {
    const related = incident.related.map((other) =>
      ids.has(other.id) ? other : { ...other, title: `Another incident (${other.cause}).` },
    );
    return { ...report, incident: { ...incident, related } };
  });
}

function mapStrings<T>(value: T, field: string, map: (text: string, field: string) => string): T {
  if (typeof value === "string") return FIXED_FIELDS.has(field) ? value : (map(value, field) as T);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, field, map)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, key, map)])) as T;
}
