import { isDeepStrictEqual } from "node:util";
import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { precedentOf } from "@/lib/parsing/build-entry";
import type { Precedent } from "@/lib/parsing/precedents";
import { completeRedaction, withoutKnownCredentials } from "@/lib/parsing/redact";
import { shapeOf } from "@/lib/parsing/redaction/shape";
import type { Classifier } from "@/lib/rules/classifier";

const REMEMBERED_SHAPES = 8000;

interface RedactedFinding {
  entry: Entry;
  finding: Finding;
}

/**
 * Ends an entry's redaction and classifies what is left; undefined where nothing failed. Its id is made from the text as
 * the first pass leaves it, so that hiding more never changes an id in a link, a mute or a baseline.
 */
function redactedFinding(classifier: Classifier, partly: Entry): RedactedFinding | undefined {
  const basis = classifier.classify(partly);
  if (!basis) return undefined;
  const entry = completeRedaction(partly);
  if (entry === partly) return { entry, finding: basis };
  const finding = classifier.classify(entry);
  const { cause, culprit, template } = basis;
  return finding ? { entry, finding: { ...finding, idBasis: { cause, culprit, template } } } : undefined;
}

/** How many of redaction's two passes are known to find nothing. The second is run only on failures. */
type Cleared = "first pass" | "both passes";

/** Redacts and classifies entries. It does not search an entry for credentials if one like it had none. */
export class FailureReader {
  private readonly byShape = new BoundedMap<string, Cleared>(REMEMBERED_SHAPES);
  /** Saves making the shape, and takes in entries of several lines. */
  private readonly byPrecedent = new WeakMap<Precedent, Cleared>();

  constructor(private readonly classifier: Classifier) {}

  read(entry: Entry): RedactedFinding | undefined {
    const precedent = precedentOf(entry);
    const known = precedent && this.byPrecedent.get(precedent);
    const shape = known ? undefined : shapeOf(entry);
    const cleared = known ?? (shape === undefined ? undefined : this.byShape.get(shape));
    if (cleared) {
      if (precedent && !known) this.byPrecedent.set(precedent, cleared);
      const finding = this.classifier.classify(entry, precedent);
      if (!finding) return undefined;
      if (cleared === "both passes") return { entry, finding };
    }

    const partly = withoutKnownCredentials(entry);
    const failure = redactedFinding(this.classifier, partly);
    const isComparable = precedent !== undefined || shape !== undefined;
    if (isComparable && isDeepStrictEqual(partly, entry)) {
      const outcome = failure?.entry === partly ? "both passes" : "first pass";
      if (shape !== undefined) this.byShape.set(shape, outcome);
      if (precedent) this.byPrecedent.set(precedent, outcome);
    }
    return failure;
  }
}
