import { LRUCache } from "lru-cache";
import type { IncidentRecord } from "@/lib/model/incident";
import { classKey } from "@/lib/model/ref";
import { MINUTE } from "@/lib/model/time";
import { narrow } from "./narrow";
import type { Rights } from "./rights";

type Question = (rights: Rights) => Promise<boolean>;

/** A scope as one viewer last saw it, and every answer that this depended on. */
interface Narrowed {
  answers: Map<string, { question: Question; answer: Promise<boolean> }>;
  records: readonly IncidentRecord[];
  /** One for each record. */
  views: (IncidentRecord | null)[];
  visible: readonly IncidentRecord[];
}

/** Sized in incidents. The lifetime ends the questions about namespaces that no longer have any. */
const remembered = new LRUCache<string, Narrowed>({
  maxSize: 5_000_000,
  sizeCalculation: ({ records }) => records.length + 100,
  ttl: 30 * MINUTE,
  noUpdateTTL: true,
});

function recording(rights: Rights, answers: Narrowed["answers"]): Rights {
  const ask = (key: string, question: Question): Promise<boolean> => {
    const asked = answers.get(key) ?? { question, answer: question(rights) };
    answers.set(key, asked);
    return asked.answer;
  };
  return {
    read: (objects) => ask(classKey(objects), (of) => of.read(objects)),
    readLogs: (namespace) => ask(`logs in ${namespace ?? ""}`, (of) => of.readLogs(namespace)),
    readEverything: () => ask("everything", (of) => of.readEverything()),
  };
}

async function stillHolds({ answers }: Narrowed, rights: Rights): Promise<boolean> {
  const checks = Array.from(
    answers.values(),
    async ({ question, answer }) => (await question(rights)) === (await answer),
  );
  return !(await Promise.all(checks)).includes(false);
}

/**
 * Narrows all of one scope's incidents. Few questions decide on thousands, so those are asked anew each time, and while
 * their answers stay the same only the incidents that have changed are narrowed again. `key` names the viewer and scope.
 */
export async function narrowScope(
  key: string,
  records: readonly IncidentRecord[],
  rights: Rights,
): Promise<readonly IncidentRecord[]> {
  if (await rights.readEverything()) return records;
  const known = remembered.get(key);
  const last = known && (await stillHolds(known, rights)) ? known : undefined;
  if (last?.records === records) return last.visible;

  const answers = new Map(last?.answers);
  const recorded = recording(rights, answers);
  const views = records.map((record, index) => (last?.records[index] === record ? last.views[index] : undefined));
  const unknown = records.flatMap((record, index) => (views[index] === undefined ? { record, index } : []));
  await Promise.all(unknown.map(async ({ record, index }) => (views[index] = await narrow(record, recorded))));
  const visible = views.filter((view): view is IncidentRecord => Boolean(view));
  remembered.set(key, { answers, records, views: views as Narrowed["views"], visible });
  return visible;
}
