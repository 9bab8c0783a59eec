import type { Entry } from "@/lib/model/entry";
import type { Reading } from "./reading";
import type { Match } from "./signs";

/** How firmly an entry's form, as opposed to its words, says that something failed. */
export type Alarm = "error" | "error-field" | "warning" | "plain" | "calm";

const NO_ERROR = /^(?:none|nil|null|false|ok|success|0|\[\]|\{\}|%!\w\(<nil>\))$/i;

export function alarmOf({ witness, level, error, reason }: Entry): Alarm {
  if (level === "error" || level === "fatal") return "error";
  if (level === "warning" && (witness !== "log" || reason !== undefined)) return "error";
  if (error !== undefined && !NO_ERROR.test(error)) return "error-field";
  return level === "warning" ? "warning" : level === null ? "plain" : "calm";
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** Not failures at any level: libraries print these, some of them to standard error. */
const NOTICE = anyOf(
  /waited (?:for \S+ due to client-side throttling|before sending request)|throttling request took/,
  /^(?:warning: )?would violate podsecurity|prefer a domain-qualified finalizer/,
  /^\S+ \w+warning: |^timed out \(false\)/,
  // The Operator SDK looks for Prometheus at every start, and ingress-nginx at ingresses of every class.
  /no servicemonitor registered with the api|^ignoring ingress because of error while validating ingress class/,
  // The cluster autoscaler tries each pod on each node group, and reports what does not fit.
  /can't be scheduled on \S+ predicate|^failed to find place for |node \S+ cannot be removed: /,
  /^(?:warning: )?\S+ \S+ is deprecated in v\d|^flag --\S+ has been deprecated/,
  /log\.setlogger\(\.\.\.\) was never called|neither --kubeconfig nor --master/,
  /^(?:attempting to acquire leader|successfully (?:acquired|renewed)) lease/,
  // The wire trace of Python's HTTP client. The exception that follows it is the failure.
  /^(?:send: b?['"]|reply: ['"]http)/,
  /^(?:error: )?logging before flag\.parse: i\d/,
);

/** The controller expected this, and says what it does about it. */
const HANDLED = anyOf(
  /(?:not found|n[o']t (?:yet )?exists?|no longer exists?|missing|(?:not|n't|unable to) find|no \w+ found)\b.{0,120}?\b(?:(?:re-?)?creat(?:ing|e (?:it|one|a|new))|will (?:be )?(?:re-?)?(?:creat|made|generat|install|add|use)|generating|ignor(?:e|ing)|skip|assum|nothing to|using (?:the )?default|defaulting|falling back|(?:must|may|might|probably|likely|already) (?:be |have been |was )?(?:deleted|removed)|disabl)/,
  /(?:creating|skipping|ignoring)\b.{0,120}\b(?:as|because|since) .{0,80}(?:not found|not exist|already|missing)/,
  /already (?:exists?|present|owned)\b.{0,80}?\b(?:skip|nothing to|updating|ignor|no (?:need|action|change)|not creating|reusing|using|will (?:be )?(?:update|not)|continu|adopt|patching|checking)/,
  /(?:is|are|been) deprecated|^unknown field "[^"]+"$|(?:managed|owned) by .{0,80}(?:skipping|ignoring)/,
  /^skip(?:ping)?\b.{0,80}already exists|if (?:it )?(?:does )?not (?:already )?exist|checking (?:if|whether)/,
);

/** A controller that looks before it acts remarks on what it finds, and wraps no error in doing so. */
const OBSERVATION = /^[^:]*(?:already exists|not found|(?:could ?n[o']t|cannot|can't|unable to) find)[^:]*$/;

/** Counts of zero, empty values and settings, which use the words of failure to report none. */
const NO_FAILURE =
  /\b(?:0|no|zero|without(?: any)?|on|ignore|max) (?:errors?|fail\w+)|\b(?:errors?|err|fail\w+)["']? ?[:=] ?(?:\d{1,2}(?:$|[,;)\]]| \w+[:=])|0\b|<nil>|nil|null|none|false|never|\[\]|""|\{\})|\bfailure[ _-]?(?:policy|domain|threshold)|\berror (?:handl|polic|rate|page|log|report|budget)|\b(?:if|when|unless) (?:\w+ ){0,3}fails?/g;

const word = (alternatives: string): RegExp => new RegExp(`(?<![\\w./=-])(?:${alternatives})(?![\\w/=-])`);

/** Words that confirm a general sign. */
const COMPLAINT = anyOf(
  word("fail(?:s|ed|ure|ing)?|errors?|errored|err|unable to|cannot|can't|can not|could not|couldn't|fatal|panic"),
  word("refused|rejected|denied|forbidden|unauthorized|timed out|deadline exceeded|giving up|re-?queuing"),
  /\w(?:exception|error)(?::| \[|\()|\bexception\b/,
);

/** Words that report a failure of no known cause, even in a routine line. */
const ADMISSION = anyOf(
  word("failed (?:to|with)|error (?:[a-z]+ing|while|when|during|occurred|from server)|reconcil\\w+ (?:error|failed)"),
  /(?:^| )(?:failed|error|fatal)[:!] |^error\b|\w(?:exception|error): /,
);
const LOUDER_ADMISSION = word("failed|unable to|could not|couldn't|cannot|giving up");

/** Every wording above that shows a failure has one of these, and so has every way to write an error level. */
export const ALARM_KEYWORDS = [
  ...["err", "fail", "fatal", "panic", "exception", "unable to", "cannot", "can't", "can not", "could not", "couldn"],
  ...["refused", "rejected", "denied", "forbidden", "unauthorized", "timed out", "deadline exceeded", "giving up"],
  ...["queuing", "traceback", "warn", "wrn", "crit", "severe", "emerg", "alert", "ftl", "fata", "pani"],
  // klog's and capnslog's level letters, and numeric levels. Any digit matches a zero.
  ...["w0000 ", "e0000 ", "f0000 ", " w | ", " e | ", " c | ", " f | ", 'level":00', 'level": 00'],
];

export function isFailure(reading: Reading, alarm: Alarm, sign: Match | undefined): boolean {
  const { lower } = reading;
  if (NOTICE.test(lower)) return false;
  if (alarm === "error") return true;
  if (sign?.strength === "overriding") return true;
  const admitted = (text: string): boolean => ADMISSION.test(text.replace(NO_FAILURE, ""));
  const handled = HANDLED.exec(lower);
  if (handled && !admitted(lower.slice(0, handled.index))) return false;
  if (alarm === "error-field") return true;
  const words = lower.replace(NO_FAILURE, "");
  if (alarm === "calm" && OBSERVATION.test(lower)) return admitted(lower);
  if (sign?.strength === "specific") {
    const wrapped = lower.lastIndexOf(": ", sign.start) >= 0;
    if (alarm !== "calm" || wrapped || sign.rule.understated) return true;
  }
  if (sign && sign.strength !== "faint") return alarm === "warning" || COMPLAINT.test(words);
  return ADMISSION.test(words) || (alarm !== "calm" && LOUDER_ADMISSION.test(words));
}
