import { pause } from "@/lib/cluster/backoff";
import type { ClusterReader } from "@/lib/model/cluster";
import { SECOND } from "@/lib/model/time";

const CHECK_EVERY = 5 * SECOND;

interface Subject {
  name: string;
  reader: ClusterReader;
  namespaces: string[];
  outage(): string | undefined;
}

/** Until the abort, says what makes a collected cluster look calmer than it is: an outage, or a misspelt `-n`. */
export async function watchHealth(
  { name, reader, namespaces, outage }: Subject,
  onProblem: (problem: string | undefined) => void,
  signal: AbortSignal,
): Promise<void> {
  let unconfirmed = namespaces;
  let knownOutage: string | undefined;
  for (; !signal.aborted; await pause(CHECK_EVERY, signal)) {
    const current = outage();
    // A blip between two checks is not worth a word, and a lasting outage keeps its first.
    const lasting = current && knownOutage;
    knownOutage = current && (knownOutage ?? current);
    if (!current) unconfirmed = await absentAmong(unconfirmed, reader);
    if (signal.aborted) return;
    const misspelt = `${name} has no namespace ${unconfirmed.join(" or ")}, so nothing is found there until it is created; check -n.`;
    onProblem(lasting ?? (unconfirmed.length > 0 ? misspelt : undefined));
  }
}

async function absentAmong(namespaces: string[], reader: ClusterReader): Promise<string[]> {
  const lookups = await Promise.all(namespaces.map((name) => reader.get({ group: "", kind: "Namespace", name })));
  return namespaces.filter((_, index) => lookups[index]?.state === "absent");
}
