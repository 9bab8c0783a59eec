import { pluralOf } from "@/lib/kube/kinds";
import { isRecord } from "@/lib/model/json";
import { learnNamesInText } from "./masking/names-in-text";
import { type NameKind, Pseudonyms, type Wording } from "./masking/pseudonyms";
import { isOrdinary, isPublicDomain } from "./masking/vocabulary";
import { plainText } from "./plain-text";

/** Fields that hold a name, wherever they are. */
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
  ["manager", "name"],
  ["fieldManager", "name"],
  ["principal", "account"],
  ["subject", "account"],
  ["by", "user"],
]);
/** What a `name` is, by the `type` beside it. Culprits of the types with no kind are terms such as `restricted:latest`. */
const NAMES_BY_TYPE = new Map<unknown, NameKind | undefined>([
  ["cluster", "cluster"],
  ["recording", "cluster"],
  ["Namespace", "namespace"],
  ["ServiceAccount", "account"],
  ["files", undefined],
  ["APIGroup", undefined],
  ["Endpoint", undefined],
  ["Finalizer", undefined],
  ["PodSecurity", undefined],
]);

const KIND_FIELDS = new Set(["kind", "targetKind"]);
const TERM_FIELDS = new Set(
  `announced apiVersion audience cause contentType disposition ecosystem effect field group kind level nameAt path provider
  relation resource result risk setAside severity state status targetGroup targetKind targetResource type variant verb verdict
  witness`.split(/\s+/),
);
/** Sentences that Retrace wrote while it could see the cluster, and so cannot write again. */
const SENTENCE_FIELDS = new Set("because causeTitle detail explanation managedBy title waits".split(" "));

const ID_FIELDS = new Set(["id", "incidentId"]);
const INCIDENT_ID = /^[\da-f]{16}$/;
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z$/;
const PROPERTY = /^(?:[a-z][A-Za-z]*|\d+)$/;
/** Under these, the key of a text may come from a cluster even though it looks like a property, as a label's does. */
const FREE_FORM_FIELDS = new Set(["evidence", "value"]);

type Parent = Record<string, unknown>;
type MapText = (text: string, field: string, parent: Parent) => string;

/**
 * A copy of plain data in which each name has one pseudonym, and only ordinary words are left of any other text. A field
 * that is not listed here counts as another program's text, so one that is added later is masked and not leaked.
 */
export function mask<T>(data: T): T {
  const pseudonyms = new Pseudonyms();
  const texts = new Set<string>();
  mapTexts(data, (text, field, parent) => {
    learnField(text, field, parent, pseudonyms);
    if (wordingOf(field, parent) !== "term") texts.add(text);
    return text;
  });
  for (const text of texts) learnNamesInText(text, pseudonyms);

  const replace = pseudonyms.replacer();
  return mapTexts(
    data,
    (text, field, parent) =>
      (nameKindOf(field, parent) && pseudonyms.get(text)) || replace(text, wordingOf(field, parent)),
  );
}

function nameKindOf(field: string, { type }: Parent): NameKind | undefined {
  return field === "name" && NAMES_BY_TYPE.has(type) ? NAMES_BY_TYPE.get(type) : NAME_FIELDS.get(field);
}

function wordingOf(field: string, { type }: Parent): Wording {
  if (TERM_FIELDS.has(field)) return "term";
  // A condition's detail is its controller's message, and a ConfigMap's is its keys.
  const isQuoted = field === "detail" && (type === "condition" || type === "config");
  return SENTENCE_FIELDS.has(field) && !isQuoted ? "own" : "foreign";
}

function learnField(text: string, field: string, parent: Parent, pseudonyms: Pseudonyms): void {
  const kind = nameKindOf(field, parent);
  // Kubernetes' own users keep their form, and the patterns find their parts.
  if (kind && !text.startsWith("system:")) pseudonyms.learn(kind, text);
  if (!KIND_FIELDS.has(field) || isOrdinary(text)) return;
  const group = field === "kind" ? parent.group : parent.targetGroup;
  if (typeof group !== "string" || !isPublicDomain(group)) pseudonyms.learn("kind", text);
  else for (const word of [text, pluralOf(text)]) pseudonyms.allow(word);
}

function mapTexts<T>(data: T, map: MapText): T {
  const visit = (value: unknown, field: string, parent: Parent, isFreeForm: boolean): unknown => {
    if (typeof value === "string") {
      const isFixed = TIME.test(value) || (ID_FIELDS.has(field) && INCIDENT_ID.test(value));
      return isFixed ? value : map(plainText(value), field, parent);
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, field, parent, isFreeForm));
    if (!isRecord(value)) return value;
    const keyOf = (key: string, item: unknown): string => {
      if (!PROPERTY.test(key)) return map(plainText(key), "", {});
      return isFreeForm && typeof item === "string" ? map(key, "field", {}) : key;
    };
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        keyOf(key, item),
        visit(item, key, value, isFreeForm || FREE_FORM_FIELDS.has(key)),
      ]),
    );
  };
  return visit(data, "", {}, false) as T;
}
