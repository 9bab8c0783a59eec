import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { qualifiedName } from "@/lib/model/ref";
import { parseDuration } from "@/lib/model/time";
import { errorTextOf, statementOf } from "./error-text";
import { emphasisOf, FAILURE_KEYWORDS } from "./failure";
import { classifyText, findingOf } from "./finding";
import { type Find, FindingCache } from "./finding-cache";
import { keywordsOf, type Rulebook } from "./rulebook";
import { serialsIn } from "./serials";
import { isAboutVisitor, isHeading, isNoLog, isSteppingDown } from "./speaker";
import { compileTeamRules, type TeamRule } from "./team-matcher";
import { KeywordIndex } from "./text/keywords";

export type { TeamRule };

export interface Classifier {
  /** A cheap test on a raw line. It is true of at least one line of every entry that `classify` finds failing. */
  wants(line: string): boolean;
  /**
   * Null where nothing failed. Findings are shared between calls, so they must not be changed. `kin` stands for the
   * entries that are likely to say just the same, and only makes the answer come sooner.
   */
  classify(entry: Entry, kin?: object): Finding | null;
}

export function classifierOf(rulebook: Rulebook, teamRules: TeamRule[]): Classifier {
  const team = compileTeamRules(teamRules, rulebook.fallback);
  const find: Find = (statement, emphasis) => {
    const errorText = errorTextOf(statement);
    return team.apply(errorText, classifyText(rulebook, errorText, emphasis));
  };
  // A team's pattern may single out one port or id.
  const findings = new FindingCache(find, teamRules.length > 0 ? () => [] : serialsIn);

  return {
    wants: createFilter(rulebook, team.keywords),
    classify(entry, kin) {
      if (isNoLog(entry)) return null;
      const statement = statementOf(entry);
      if (entry.presumed) {
        const errorText = errorTextOf(statement);
        const described = findingOf(errorText, { rule: rulebook.fallback });
        return team.apply(errorText, { ...described, ...entry.presumed, disposition: "failure" });
      }
      const finding = findings.get(statement, emphasisOf(entry), kin);
      return finding && inContext(ofOneWorkload(finding, entry), entry);
    },
  };
}

/** A status that says only that pods are missing reads alike for any reason, so no two workloads share it. */
function ofOneWorkload(finding: Finding, { restates, object }: Entry): Finding {
  const { cause, culprit, template, former } = finding;
  if (!restates || culprit || finding.teamAdvice || object?.group !== "apps") return finding;
  return {
    ...finding,
    template: `${template} (${qualifiedName(object)})`,
    former: former ?? { cause, culprit, template },
  };
}

/** Adds what depends on the entry and not on its text. */
function inContext(finding: Finding, entry: Entry): Finding {
  const { time, level, witness, historical } = entry;
  const { cause, teamAdvice } = finding;
  const isRoutine =
    !teamAdvice && (isAboutVisitor(entry, cause) || isSteppingDown(entry) || (cause === "unknown" && isHeading(entry)));
  if (historical || isRoutine) return { ...finding, disposition: "harmless", stopsController: false };
  // A child process complains freely. If it matters, its parent reports the exit.
  if (level === "info" && entry.fields.pipe === "stderr" && finding.disposition === "failure")
    return { ...finding, disposition: "transient" };
  const timeLeft = finding.facts.timeLeft && parseDuration(finding.facts.timeLeft);
  if (timeLeft && time !== null) return { ...finding, expiresAt: Math.round(time + timeLeft) };
  const exits = level === "fatal" && witness === "log" && finding.disposition === "failure";
  return exits ? { ...finding, stopsController: true } : finding;
}

function createFilter({ signs }: Rulebook, teamKeywords: string[]): (line: string) => boolean {
  if (teamKeywords.includes("")) return () => true;
  const sufficient = signs.filter(({ strength }) => strength === "overriding" || strength === "specific");
  const keywords = [...FAILURE_KEYWORDS, ...sufficient.flatMap(keywordsOf).map(unquoted), ...teamKeywords];
  const index = new KeywordIndex(keywords.map((keyword): [string, true] => [keyword, true]));
  return (line) => index.occursIn(line);
}

/** A raw line may escape its quotes, so only the longest run between them is certain to be there. */
function unquoted(keyword: string): string {
  return keyword.split(/["']/).reduce((longest, run) => (run.length > longest.length ? run : longest));
}
