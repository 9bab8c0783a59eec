import { victimsOf } from "@/lib/incidents/victims";
import { type IncidentRecord, isCrashLoop, type ResourceRecord } from "@/lib/model/incident";
import { pageOf, type Rank } from "./page";
import { perRecord, type RatedIncident } from "./rated-incident";

export function resourceRank({ count, key }: ResourceRecord): Rank {
  return [-count, key, ""];
}

function ranked(resources: ResourceRecord[]): ResourceRecord[] {
  return pageOf(resources, resourceRank, { limit: resources.length }).items;
}

/** Most failures first. */
export const rankedVictims = perRecord((record) => ranked(victimsOf(record)));

function loggedBy({ origins }: IncidentRecord, pod: string): number {
  return origins.reduce((total, origin) => total + (origin.pod === pod ? (origin.count ?? 0) : 0), 0);
}

/**
 * What a container says as it exits names no object, so its crash loop's pods are listed. Each gets the failures that it
 * logged, since the crash loop counts the kubelet's reports.
 */
export function listedResources({ record, symptoms, count }: RatedIncident): ResourceRecord[] {
  const crashLoop = record.resources.length === 0 && symptoms.find(isCrashLoop);
  if (!crashLoop) return rankedVictims(record);
  const pods = rankedVictims(crashLoop);
  const isCountedByPod = record.origins.some((origin) => origin.pod && origin.count);
  const countOf = ({ ref }: ResourceRecord): number =>
    pods.length === 1 && !isCountedByPod ? count : loggedBy(record, ref.name);
  return ranked(pods.map((pod) => ({ ...pod, count: countOf(pod) })));
}
