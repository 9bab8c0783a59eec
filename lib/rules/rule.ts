import type { Culprit, Disposition, Facts, Permission } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import type { ErrorText } from "./error-text";
import type { Span } from "./text/patterns";

export type SignTest = (errorText: ErrorText, span: Span) => boolean;

/** A lower-case phrase or pattern, or an HTTP status. */
export type Wording = string | RegExp | number;
export type Sign = Wording | { wording: Wording; when: SignTest };

/** Strongest first. The strongest sign in a text decides its cause; among equals, the innermost does. */
export const STRENGTHS = ["overriding", "stated", "specific", "general", "status", "faint"] as const;
export type Strength = (typeof STRENGTHS)[number];

export interface Signs {
  /** Decides whatever it wraps, as a webhook's refusal does. Among these the outermost wins. */
  overriding?: Sign[];
  /** A whole clause that says what is wrong, which outranks any code or keyword around it. Variants have these. */
  stated?: Sign[];
  /** Only ever printed for this cause. */
  specific?: Sign[];
  /** Points to this cause in a text that is known to report a failure. */
  general?: Sign[];
  status?: Sign[];
  /** Better than nothing. */
  faint?: Sign[];
}

/** What a rule reads out of a failure. Whatever it leaves out gets a default. */
export interface Details {
  facts?: Facts;
  culprit?: Culprit | null;
  permissions?: Permission[];
  summary?: string;
  template?: string;
  /** The one that version 0.1 made its id from, where that differs. */
  formerTemplate?: string;
  disposition?: Disposition;
  stopsController?: boolean;
  object?: Ref;
}

/** An error whose cause has been decided. */
export interface Failure extends ErrorText {
  span: Span;
  /** The innermost error. */
  summary: string;
  /** The default template. */
  template: string;
}

export type Untitled = Omit<IncidentRecord, "title">;

export interface Rule {
  title: string;
  /** For someone who has never met this failure. */
  explanation: string;
  notThis?: string;
  signs: Signs;
  /** Controllers state this cause in routine lines, with no word of failure and no wrapped error. */
  loggedAsRoutine?: boolean;
  /** It often follows from another error, so in a list of errors it gives way to an earlier one. */
  isConsequence?: boolean;
  /** A server that restarts causes it for a moment. */
  isOutage?: boolean;
  /** Event and condition reasons that imply this cause when the message shows no sign. */
  reasons?: RegExp;
  describe(failure: Failure): Details;
  /** One plain sentence that names the culprit, without its full stop. */
  headline(incident: Untitled): string;
}

/** A form of a cause that has its own explanation, and usually its own fix. Its name is stored as `Facts.variant`. */
export interface VariantRule extends Pick<Rule, "title" | "explanation">, Partial<Pick<Rule, "describe" | "headline">> {
  name: string;
  /** These decide the cause as well as the variant. */
  signs?: Signs;
  reasons?: RegExp;
  /** Picks the variant where the cause is already decided. The first to hold wins. */
  when?: SignTest;
  /** Its failures are grouped by its own culprit or template, and not with the others of its cause. */
  regroups?: boolean;
}

export interface NamedRule extends Rule {
  /** The cause's id, which is public and never changes. */
  id: string;
  variants?: VariantRule[];
}

/** Signs that count only where the condition holds, for wordings that two causes share. */
export function only(when: SignTest, ...wordings: Wording[]): Sign[] {
  return wordings.map((wording) => ({ wording, when }));
}

export function unless(when: SignTest, ...wordings: Wording[]): Sign[] {
  return only((errorText, span) => !when(errorText, span), ...wordings);
}

export function mentions(pattern: RegExp): SignTest {
  return (errorText) => pattern.test(errorText.lower);
}
