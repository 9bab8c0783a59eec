import type { ClusterReader, KubeObject, Lookup } from "@/lib/model/cluster";
import type { LastLine } from "@/lib/model/last-line";
import { type Classify, decisiveLine } from "./decisive-line";
import type { FailingContainer } from "./failing-container";

/** `absent` where the log is empty or gone. */
export async function readLastLine(
  { metadata }: KubeObject,
  { name: container, state, runs }: FailingContainer,
  reader: ClusterReader,
  classify: Classify,
): Promise<Lookup<LastLine>> {
  const address = { namespace: metadata.namespace ?? "", pod: metadata.name, container };
  let missing: Lookup<never> = { state: "absent" };
  for (const run of runs) {
    const isPrevious = run === "previous";
    const tail = await reader.logTail({ ...address, ...(isPrevious && { previous: true }) });
    if (tail.state === "found") {
      const line = decisiveLine(tail.value, state, classify);
      return line ? { state: "found", value: { ...address, state, isPrevious, ...line } } : { state: "absent" };
    }
    if (tail.state === "unreadable") missing = { state: "unreadable", reason: tail.reason };
  }
  return missing;
}
