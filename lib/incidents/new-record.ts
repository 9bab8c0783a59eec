import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { copyOfRef, type Ref } from "@/lib/model/ref";
import { incidentId } from "./fingerprint";

/** An incident with no failures yet. */
export function newRecord(scope: string, fingerprint: string, finding: Finding): IncidentRecord {
  const { cause, culprit, summary, chain, facts, template, disposition } = finding;
  return {
    id: incidentId(scope, fingerprint),
    fingerprint,
    scope,
    cause,
    culprit,
    title: "",
    summary,
    chain,
    facts,
    template,
    permissions: [],
    controllers: [],
    origins: [],
    resources: [],
    count: 0,
    tally: {},
    firstSeen: null,
    lastSeen: null,
    streak: { since: null, count: 0 },
    persistent: false,
    activity: [],
    disposition,
    stopsController: false,
  };
}

const NO_FACTS = Object.freeze({});

/** There can be 100,000 of them, and V8 stores a field in less room if it is there from the start. */
export function newResource(key: number, ref: Ref, guessed: boolean): ResourceRecord {
  return {
    key,
    ref: copyOfRef(ref),
    owner: undefined,
    guessed: guessed || undefined,
    count: 0,
    tally: {},
    firstSeen: null,
    lastSeen: null,
    streak: { since: null, count: 0 },
    activity: [],
    attemptId: undefined,
    reporters: undefined,
    summary: "",
    facts: NO_FACTS,
  };
}
