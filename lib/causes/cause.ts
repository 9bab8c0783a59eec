import type { Advisor } from "@/lib/diagnosis/advisor";
import type { Ref } from "@/lib/model/ref";
import type { Details, NamedRule, VariantRule } from "@/lib/rules/rule";

/** Shown in the catalogue, and run against every rule by the tests. */
export interface Example extends Omit<Details, "object"> {
  text: string;
  /** The object being reconciled. */
  object?: Ref;
}

export interface Variant extends VariantRule {
  /** Takes the place of the cause's fixes, and of the live checks that those rest on. */
  advise?: Advisor["advise"];
  /** Errors that must get this variant. */
  examples: Wording[];
}

/** An error, and where it matters the object that was being reconciled, its event's reason and the stack below it. */
export type Wording = string | { text: string; object?: Ref; reason?: string; continuation?: string };

/** All that Retrace knows about one cause: how to recognise it, what to check and advise, and what it looks like. */
export interface Cause extends NamedRule {
  variants?: Variant[];
  advisor: Advisor;
  examples: Example[];
  /** For a cause that is read from the cluster's state, and so has no signs: what Retrace itself then writes. */
  observations?: string[];
  /** Further errors that have this cause. With the examples, there is one for each sign. */
  wordings?: Wording[];
}
