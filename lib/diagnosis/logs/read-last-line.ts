import { type ClusterReader, type KubeObject, LOG_TAIL, type Lookup } from "@/lib/model/cluster";
import type { LastLine } from "@/lib/model/last-line";
import { found } from "../live/bounded-reader";
import { type Classify, decisiveLine } from "./decisive-line";
import type { FailingContainer } from "./failing-container";

/** A fatal error in Go is followed by the stack of every goroutine. */
const BEYOND_STACKS = 10_000;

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
    const log = { ...address, ...(isPrevious && { previous: true }) };
    const tail = await reader.logTail(log);
    if (tail.state === "found") {
      let line = decisiveLine(tail.value, state, classify);
      if (!line && tail.value.length >= LOG_TAIL.lines)
        line = decisiveLine(found(await reader.logTail({ ...log, lines: BEYOND_STACKS })) ?? [], state, classify);
      return line ? { state: "found", value: { ...address, state, isPrevious, ...line } } : { state: "absent" };
    }
    if (tail.state === "unreadable") missing = { state: "unreadable", reason: tail.reason };
  }
  return missing;
}
