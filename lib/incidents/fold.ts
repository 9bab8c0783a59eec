import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord } from "@/lib/model/incident";
import { isNoise } from "./severity";
import { abandonedLeases } from "./symptoms/abandoned-lease";
import { dependencies } from "./symptoms/dependency";
import { type Link, type LinkFinder, outlives } from "./symptoms/link";
import { lostLeaders, outages } from "./symptoms/outage";
import { bareOutcomes } from "./symptoms/outcome";
import { sameAttempts } from "./symptoms/same-attempt";
import { sameErrors } from "./symptoms/same-error";
import { silentFailures } from "./symptoms/silence";
import { lastWordsOf, stoppedProcesses } from "./symptoms/stopped-process";

/** An incident keeps the first link that is found for it. */
const FINDERS: LinkFinder[] = [
  outages,
  lostLeaders,
  stoppedProcesses,
  abandonedLeases,
  bareOutcomes,
  sameErrors,
  sameAttempts,
  silentFailures,
  dependencies,
];

/** Only what seldom changes is weighed, so that a root stays the root. */
function explains({ cause, culprit, resources, tally, facts }: IncidentRecord): number {
  const merits = [
    cause !== "unknown",
    resources.some(({ ref, guessed }) => ref.kind && !guessed),
    culprit !== null,
    cause !== "timeout",
    resources.length > 0,
    facts.location !== undefined,
    tally.condition !== undefined,
  ];
  return merits.reduce((score, merit) => 2 * score + Number(merit), 0);
}

function bestFirst(records: IncidentRecord[]): IncidentRecord[] {
  return records
    .map((record) => ({ record, score: explains(record), since: record.firstSeen ?? 0 }))
    .sort((a, b) => b.score - a.score || a.since - b.since || (a.record.id < b.record.id ? -1 : 1))
    .map(({ record }) => record);
}

/**
 * Puts symptoms under their roots, so that one fault is one incident. Records are never merged: each keeps its id, notes
 * and mute. Give it only what the viewer may see, or a root would show through its symptoms.
 */
export function fold(records: readonly IncidentRecord[]): Folding {
  const scopes = [...groupBy(records, ({ scope }) => [scope]).values()];
  const links = scopes.flatMap((own) => {
    const [incidents, setAside] = [bestFirst(own.filter((record) => !isNoise(record))), own.filter(isNoise)];
    return FINDERS.flatMap((find) => [...find(incidents, setAside)]).filter(
      ({ symptom, cause }) => !outlives(symptom, cause),
    );
  });
  const lastWords = scopes.flatMap((own) => [...lastWordsOf(own)]);
  return new Folding(links, new Map(lastWords.map(([crash, { summary }]) => [crash.id, summary])));
}

export class Folding {
  private readonly links = new Map<string, Link>();
  private readonly symptoms: Map<string, Link[]>;
  private readonly telltales: Map<string, Link[]>;

  constructor(
    links: Link[],
    private readonly lastWords: ReadonlyMap<string, string> = new Map(),
  ) {
    for (const link of links) {
      const { symptom, cause } = link;
      const isCircular = (this.rootOf(cause) ?? cause).id === symptom.id;
      if (!this.links.has(symptom.id) && !isCircular) this.links.set(symptom.id, link);
    }
    this.symptoms = groupBy(this.links.values(), ({ symptom }) => [this.rootOf(symptom)?.id ?? ""]);
    this.telltales = groupBy(this.links.values(), ({ cause, isTelltale }) => (isTelltale ? [cause.id] : []));
  }

  /** From the incident up to its root. Empty for a root. */
  linksAbove({ id }: IncidentRecord): Link[] {
    const chain: Link[] = [];
    for (let link = this.links.get(id); link; link = this.links.get(link.cause.id)) chain.push(link);
    return chain;
  }

  /** Undefined for a root. */
  rootOf(record: IncidentRecord): IncidentRecord | undefined {
    return this.linksAbove(record).at(-1)?.cause;
  }

  /** Everything under a root, however far. */
  linksBelow({ id }: IncidentRecord): Link[] {
    return this.symptoms.get(id) ?? [];
  }

  /** Its own symptoms that cannot recover while it lasts. */
  telltalesOf({ id }: IncidentRecord): IncidentRecord[] {
    return this.telltales.get(id)?.map(({ symptom }) => symptom) ?? [];
  }

  /** What a crashing container logged last. */
  lastWordsOf({ id }: IncidentRecord): string | undefined {
    return this.lastWords.get(id);
  }

  /** The same links and last words, for later states of the same incidents. */
  carriedTo(records: readonly IncidentRecord[]): Folding {
    if (this.links.size === 0) return this;
    return this.among(new Map(records.map((record) => [record.id, record])), this.lastWords);
  }

  /** The same links among copies, such as masked ones, whose own text would not give them. */
  among(copies: ReadonlyMap<string, IncidentRecord>, lastWords?: ReadonlyMap<string, string>): Folding {
    const links = [...this.links.values()].flatMap((link) => {
      const [symptom, cause] = [copies.get(link.symptom.id), copies.get(link.cause.id)];
      return symptom && cause ? [{ ...link, symptom, cause }] : [];
    });
    return new Folding(links, lastWords);
  }
}
