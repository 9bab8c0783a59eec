import type { Caps } from "@/lib/incidents/caps";
import type { Source } from "@/lib/model/inventory";

const CAPS: Record<keyof Caps, [name: string, consequence: string]> = {
  incidents: ["incidents for one cluster", "New failures are counted in one incident for each cause."],
  templates: [
    "kinds of message for one controller",
    "Its new messages are counted in one incident for each cause. A rules file can group them or mark them as noise.",
  ],
  resourcesPerIncident: ["resources in one incident", "Further resources are counted but not listed."],
  resources: ["resources for one cluster", "Further resources are counted but not listed."],
};

/** Makes a cap that has been reached visible among the sources. */
export function capSource(cap: keyof Caps, caps: Caps): Source {
  const [name, consequence] = CAPS[cap];
  return {
    id: `limit/${cap}`,
    type: "limit",
    name: `Limit on ${name}`,
    state: "capped",
    detail: `The limit of ${caps[cap].toLocaleString("en-US")} ${name} was reached. ${consequence}`,
    gaps: [],
  };
}
