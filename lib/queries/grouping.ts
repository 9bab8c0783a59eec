import { CATALOGUE } from "@/lib/causes/catalogue";
import type { Share } from "@/lib/incidents/shares";
import { describeRef, type Ref } from "@/lib/model/ref";
import type { Grouping, IncidentGroup } from "@/lib/model/views";
import { controllersOfShare } from "./belonging";
import { listedResources } from "./listed-resources";
import type { RatedIncident } from "./rated-incident";

export type Heading = Pick<IncidentGroup, "value" | "label" | "resource">;

function headingOf(resource: Ref): Heading {
  const value = `${resource.kind ?? ""}/${resource.namespace ?? ""}/${resource.name}`;
  return { value, label: describeRef(resource), resource };
}

const HEADINGS: Record<Grouping, (share: Share, rated: RatedIncident) => Heading[]> = {
  cause: (_, { record: { cause, teamAdvice } }) => [
    { value: cause, label: (teamAdvice ?? CATALOGUE.find(({ id }) => id === cause))?.title ?? cause },
  ],
  controller: (share, { record }) => controllersOfShare(share, record).map((value) => ({ value, label: value })),
  resource: ({ resource }, rated) => {
    const resources = resource ? [resource] : rated.record.resources.length === 0 ? listedResources(rated) : [];
    const headings = resources.map(({ ref, owner }) => headingOf(owner ?? ref));
    return [...new Map(headings.map((heading) => [heading.value, heading])).values()];
  },
};

/** The groups that a share is in: at least one, so that no failure is left out, and seldom more. */
export function headingsOf(by: Grouping, share: Share, rated: RatedIncident): Heading[] {
  const headings = HEADINGS[by](share, rated);
  return headings.length > 0 ? headings : [{ value: "", label: `No ${by} listed` }];
}
