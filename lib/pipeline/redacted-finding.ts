import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { completeRedaction, withoutKnownCredentials } from "@/lib/parsing/redact";
import { shapeOf } from "@/lib/parsing/redaction/shape";
import type { Classifier } from "@/lib/rules/classifier";

const REMEMBERED_SHAPES = 8000;

interface RedactedFinding {
  entry: Entry;
  finding: Finding;
}

/**
 * Redacts an entry and classifies what is left; undefined where nothing failed. Its id is made from the text as the
 * first pass leaves it, so that hiding more never changes an id in a link, a mute or a baseline.
 */
export function redactedFinding(classifier: Classifier, unredacted: Entry): RedactedFinding | undefined {
  const partly = withoutKnownCredentials(unredacted);
  const basis = classifier.classify(partly);
  if (!basis) return undefined;
  const entry = completeRedaction(partly);
  if (entry === partly) return { entry, finding: basis };
  const finding = classifier.classify(entry);
  const { cause, culprit, template } = basis;
  return finding ? { entry, finding: { ...finding, idBasis: { cause, culprit, template } } } : undefined;
}

/** Gives what `redactedFinding` does, but does not search a line for credentials if one of its shape had none. */
export class FailureReader {
  private readonly cleanShapes = new BoundedMap<string, true>(REMEMBERED_SHAPES);

  constructor(private readonly classifier: Classifier) {}

  read(entry: Entry): RedactedFinding | undefined {
    const shape = shapeOf(entry);
    if (shape !== undefined && this.cleanShapes.get(shape)) {
      const finding = this.classifier.classify(entry);
      return finding ? { entry, finding } : undefined;
    }
    const failure = redactedFinding(this.classifier, entry);
    if (shape !== undefined && failure?.entry === entry) this.cleanShapes.set(shape, true);
    return failure;
  }
}
