/** What a search box takes: words, "quoted phrases", an object as kubectl or Retrace prints it, a command or a question. */
import type { Ref } from "./ref";
import { spellsKind, spellsPath } from "./spelling";

export interface Searchable {
  /** In lower case. */
  text: string;
  objects: Ref[];
  /** In lower case. They match only as whole words, such as a status or a cluster's name. */
  labels?: string[];
}

interface Term {
  text: string;
  isQuoted: boolean;
}

const COMMAND = /^(?:\$ )?(?:kubectl|k|oc|retrace) /;
const VERB = /^(?:get|describe|logs|edit|events|why|rollout \w+) /;
const NAMESPACE_FLAG = /(?<=^| )(?:-n[ =]|--namespace[ =])(\S+)/;
const OTHER_FLAG =
  /(?<=^| )(?:(?:-[oc]|--context|--kubeconfig|--output|--container|--for|--tail|--since|--since-time|--timeout|--sort-by) \S+|--?\w\S*)/g;
const QUESTION = /^(?:why|what|what's|whats|how|is|are)\b(?![-./])|\?$/;
/** What someone says around an object's name: grammar, and that it is unwell. */
const FILLER = new Set(
  `why what what's whats how is isn't are aren't was does doesn't did didn't do can can't cannot won't will has have the a an
  my our with in on of to for not never so still keep keeps up namespace wrong happened happening fail fails failed failing
  broken down stuck working work ready pending crashing crashlooping restarting terminating unhealthy unavailable degraded
  start starting running`.split(/\s+/),
);

function termsIn(text: string): Term[] {
  return Array.from(text.matchAll(/"([^"\s][^"]*)"|[^\s"]+/g), ([word, phrase]) => ({
    text: phrase ?? word.replace(/^[`'(]+|[`')?,:;.]+$/g, ""),
    isQuoted: phrase !== undefined,
  })).filter((term) => term.text !== "");
}

function isPath({ text }: Term): boolean {
  return /^[^\s/]*(?:\/[^\s/]*){1,2}$/.test(text);
}

/** A question is cut to its subject, and so is a complaint such as "shop/web is failing". */
function subjectOf(terms: Term[], isQuestion: boolean, hasNamespace: boolean): Term[] {
  const hasPath = terms.some(isPath);
  if (isQuestion && hasPath) return terms.filter((term) => term.isQuoted || isPath(term));
  if (!isQuestion && !hasPath && !hasNamespace) return terms;
  return terms.filter(({ text, isQuoted }) => isQuoted || !FILLER.has(text));
}

function parse(query: string): { terms: Term[]; subject: Term[]; namespace?: string } {
  const namespace = NAMESPACE_FLAG.exec(query)?.[1];
  const rest = query.replace(NAMESPACE_FLAG, "");
  const words = COMMAND.test(query) ? rest.replace(COMMAND, "").replace(OTHER_FLAG, "").trim().replace(VERB, "") : rest;
  const terms = termsIn(words);
  return {
    namespace: namespace?.replace(/\W+$/, ""),
    terms,
    subject: subjectOf(terms, QUESTION.test(query), namespace !== undefined),
  };
}

function normalize(query: string): string {
  return query.trim().toLowerCase().replace(/\s+/g, " ").replace(/[“”]/g, '"').replaceAll("’", "'");
}

function spells(term: Term, object: Ref): boolean {
  return isPath(term) ? spellsPath(term.text, object) : !term.isQuoted && spellsKind(term.text, object);
}

/** Every term must occur in the text, or spell one of the objects or its kind. */
export function createSearch(query: string): (item: Searchable) => boolean {
  const whole = normalize(query);
  const { subject: terms, namespace } = parse(whole);
  return ({ text, objects: all, labels = [] }) => {
    if (text.includes(whole)) return true;
    // Like kubectl, it ignores the namespace for an object that has none.
    const objects = namespace ? all.filter((object) => (object.namespace ?? namespace) === namespace) : all;
    const isMeant = (object: Ref): boolean =>
      object.namespace === namespace || terms.some((term) => spells(term, object));
    if (namespace && !objects.some(isMeant)) return false;
    return terms.every(
      (term) =>
        text.includes(term.text) || labels.includes(term.text) || objects.some((object) => spells(term, object)),
    );
  };
}

/** Whether the query says no more than which object, or which kind of object, is meant. */
export function createObjectSearch(query: string): (object: Ref) => boolean {
  const { terms, namespace } = parse(normalize(query));
  const isPart = ({ text }: Term, object: Ref): boolean =>
    text === object.namespace || object.name.toLowerCase().startsWith(text);
  return (object) =>
    (terms.length > 0 || namespace !== undefined) &&
    (!namespace || (object.namespace ?? namespace) === namespace) &&
    terms.every((term) => spells(term, object) || isPart(term, object));
}
