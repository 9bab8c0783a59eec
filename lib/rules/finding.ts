import { templateOf } from "@/lib/kube/wording";
import type { Finding } from "@/lib/model/finding";
import { circumstantialDisposition, stopsController } from "./disposition";
import type { ErrorText } from "./error-text";
import { imageIn } from "./facts/pods";
import { type Emphasis, isFailure, isOnlyCaution, isOnlyRetry } from "./failure";
import type { Details, Failure, NamedRule, VariantRule } from "./rule";
import type { Rulebook, SignMatch } from "./rulebook";
import { decisivePart } from "./structure";
import { abridge, type Chain, chainOf } from "./text/chain";
import type { Span } from "./text/patterns";

const LONGEST_FACT = 400;
/** An innermost error this short, such as `context deadline exceeded`, needs its wrapper to tell failures apart. */
const SHORT_ERROR = /^(?:[a-z/]+ ){0,5}[a-z]+$/i;

/** What the built-in rules make of an error; null where nothing failed. */
export function classifyText(rulebook: Rulebook, errorText: ErrorText, emphasis: Emphasis): Finding | null {
  const strongest = rulebook.decidingSign(errorText);
  const keyword = strongest?.variant ? rulebook.decidingSign(errorText, ({ variant }) => !variant) : strongest;
  const shown =
    isFailure(errorText, emphasis, keyword) || (strongest !== keyword && isFailure(errorText, emphasis, strongest));
  if (!shown) return null;

  const { errorText: decisive, sign } = decisivePart(rulebook, errorText, strongest);
  const verdict = verdictOf(rulebook, decisive, sign);
  const variant = verdict.variant ?? variantOf(decisive, verdict);
  let finding = findingOf(decisive, { ...verdict, variant });
  if (variant || sign !== keyword || decisive !== errorText) {
    finding = withFormer(finding, findingOf(errorText, keywordVerdict(rulebook, errorText, keyword)), variant);
  }
  if (finding.disposition !== "failure") return finding;
  const isKnown = verdict.rule !== rulebook.fallback || variant !== undefined;
  if (!isKnown && isOnlyCaution(errorText)) return { ...finding, disposition: "harmless" };
  // Nothing but a word in a routine line says that this failed, so it has to last before it matters.
  const doubtful = isKnown
    ? keyword?.strength !== "specific" && isOnlyRetry(errorText, emphasis)
    : emphasis === "routine" || emphasis === "warning";
  return doubtful ? { ...finding, disposition: "transient" } : finding;
}

interface Verdict {
  rule: NamedRule;
  variant?: VariantRule;
  sign?: SignMatch;
}

function keywordVerdict(rulebook: Rulebook, { reason }: ErrorText, sign: SignMatch | undefined): Verdict {
  const implied = !sign || sign.strength === "faint" ? rulebook.ruleImpliedBy(reason) : undefined;
  return implied ? { rule: implied } : { rule: sign?.rule ?? rulebook.fallback, variant: sign?.variant, sign };
}

function verdictOf(rulebook: Rulebook, errorText: ErrorText, sign: SignMatch | undefined): Verdict {
  const isOpen = !sign || sign.strength === "faint" || sign.strength === "general";
  return (isOpen && rulebook.variantImpliedBy(errorText.reason)) || keywordVerdict(rulebook, errorText, sign);
}

function spanOf({ text }: ErrorText, { sign }: Verdict): Span {
  return sign ?? { start: text.length, end: text.length };
}

function variantOf(errorText: ErrorText, verdict: Verdict): VariantRule | undefined {
  return verdict.rule.variants?.find(({ when }) => when?.(errorText, spanOf(errorText, verdict)));
}

/**
 * Ids are public, and were first made from keywords alone. Where the cause is the same they stay so, unless the variant
 * groups in its own way. Otherwise the finding keeps what they were made from.
 */
function withFormer(finding: Finding, byKeyword: Finding, variant: VariantRule | undefined): Finding {
  const { cause, culprit, template } = byKeyword;
  if (cause === finding.cause && !variant?.regroups) return { ...finding, culprit, template };
  return { ...finding, former: { cause, culprit, template, kind: byKeyword.object?.kind } };
}

export function findingOf(errorText: ErrorText, verdict: Verdict): Finding {
  const { rule, variant, sign } = verdict;
  const chain = chainOf(errorText, sign?.strength === "status" || sign?.strength === "faint" ? undefined : sign);
  const summary = chain.innermost || (errorText.reason ?? "An error with no message");
  const template = templateOf(groupingText(chain, sign) || summary, errorText.object);
  const failure = Object.assign({ span: spanOf(errorText, verdict), summary, template }, errorText);
  const details = variant ? refined(rule.describe(failure), variant, failure) : rule.describe(failure);
  const disposition = circumstantialDisposition(errorText, rule) ?? details.disposition ?? "failure";
  // However a pull fails, another image is another thing to fix.
  const image = imageIn(errorText.text);
  const finding: Finding = {
    cause: rule.id,
    culprit: details.culprit ? compact(details.culprit) : null,
    facts: compact(image ? { ...details.facts, image } : (details.facts ?? {})),
    chain: [...chain.wrappers, summary],
    summary: details.summary ?? summary,
    template: (details.template ?? template) + (image ? ` (image "${image}")` : ""),
    disposition,
    stopsController: disposition !== "harmless" && (details.stopsController ?? stopsController(errorText, rule)),
  };
  if (details.formerTemplate) finding.former = { cause: rule.id, culprit: null, template: details.formerTemplate };
  if (details.permissions?.length) finding.permissions = details.permissions.map(compact);
  if (details.object) Object.assign(finding, { object: compact(details.object), objectGuessed: true });
  return finding;
}

function refined(general: Details, variant: VariantRule, failure: Failure): Details {
  const own = variant.describe?.(failure);
  return { ...general, ...own, facts: { ...general.facts, ...own?.facts, variant: variant.name } };
}

function groupingText({ innermost, activity }: Chain, sign?: SignMatch): string {
  const vague =
    sign?.strength === "general" ? SHORT_ERROR.test(innermost) : innermost === "timed out waiting for the condition";
  return vague && activity ? `${activity}: ${innermost}` : innermost;
}

/** Drops what is unknown, and bounds the rest, since all of it is stored. */
function compact<Known extends object>(record: Known): Known {
  const kept: Record<string, string> = {};
  for (const key in record) {
    const value = record[key];
    if (typeof value === "string") kept[key] = value.length > LONGEST_FACT ? abridge(value, LONGEST_FACT) : value;
  }
  return kept as Known;
}
