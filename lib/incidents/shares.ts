import type { Activity, IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { failureCountOf, victimsOf } from "./victims";

/** The part of an incident's failures that one resource had, or that name no listed resource. */
export interface Share {
  resource?: ResourceRecord;
  count: number;
  /** Undated failures are in `count` alone. */
  activity: Activity;
  /** It tells of failures that another share holds, as an owner's condition does. */
  isRepeat?: boolean;
}

/** Divides an incident's failures. Repeats apart, the shares add up to `failureCountOf`, and there is at least one. */
export function sharesOf(record: IncidentRecord): Share[] {
  const victims = new Set(victimsOf(record));
  const { resources } = record;
  let left = failureCountOf(record);
  // A guess may be another name for a certain resource, so it gets only what those leave.
  const certainFirst = [...resources.filter(({ guessed }) => !guessed), ...resources.filter(({ guessed }) => guessed)];
  const shares = certainFirst.map((resource): Share => {
    const { count } = resource;
    if (!victims.has(resource) || count > left) return { resource, count, activity: resource.activity, isRepeat: true };
    left -= count;
    // The incident's own history is the finer one.
    return { resource, count, activity: count === record.count ? record.activity : resource.activity };
  });
  const counted = shares.filter(({ isRepeat }) => !isRepeat);
  if (left === 0 && counted.length > 0) return shares;
  return [...shares, { count: left, activity: activityBeyond(record.activity, counted, left) }];
}

/** A repeat counts only where what it repeats is out of view. */
export function withoutRepeats(shares: Share[]): Share[] {
  if (!shares.some(({ isRepeat }) => isRepeat)) return shares;
  const counted = shares.filter(({ isRepeat }) => !isRepeat);
  return counted.length > 0 ? counted : shares;
}

/** Up to `count` failures of the whole that the shares do not account for. */
function activityBeyond(whole: Activity, shares: Share[], count: number): Activity {
  const taken = whole.map(() => 0);
  for (const { activity } of shares) {
    let index = 0;
    for (const [start, , own] of activity) {
      while ((whole[index + 1]?.[0] ?? Number.POSITIVE_INFINITY) <= start) index += 1;
      taken[index] = (taken[index] ?? 0) + own;
    }
  }
  const rest: Activity = [];
  // A share's spans are longer than the whole's, so what one takes beyond a span comes out of the next.
  let spare = 0;
  let left = count;
  for (const [index, [start, end, all]] of whole.entries()) {
    spare += all - (taken[index] ?? 0);
    const kept = Math.min(spare, left);
    if (kept <= 0) continue;
    rest.push([start, end, kept]);
    spare -= kept;
    left -= kept;
  }
  return rest;
}
