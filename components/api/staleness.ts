/** A `change` of the event stream. */
export interface Change {
  incidents: string[];
  /** Other incidents than those named have changed too, or have been removed or muted. */
  andOthers: boolean;
}

const FIXED = /^\/causes$/;
/** An incident's resources are among these, since a root that names none lists those of its crash loop. */
const LISTS = /^\/(?:incidents|groups|overview|incidents\/[^/?]+\/resources)(?:\?|$)/;
const PART_OF_INCIDENT = /^\/incidents\/([^/?]+)\/(?:failures|source)(?:\?|$)/;

/** Whether a change can alter the answer of an API path. What is not known to be safe from it is asked for again. */
export function isStaleAfter({ incidents, andOthers }: Change, path: string): boolean {
  if (FIXED.test(path)) return false;
  if (LISTS.test(path)) return andOthers || incidents.length > 0;
  const id = PART_OF_INCIDENT.exec(path)?.[1];
  return id === undefined || andOthers || incidents.includes(id);
}
