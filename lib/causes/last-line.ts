import type { Classify } from "@/lib/diagnosis/logs/decisive-line";
import { failingContainer } from "@/lib/diagnosis/logs/failing-container";
import { readLastLine } from "@/lib/diagnosis/logs/read-last-line";
import type { ClusterReader, KubeObject, Lookup } from "@/lib/model/cluster";
import type { LastLine } from "@/lib/model/last-line";
import type { Classifier } from "@/lib/rules/classifier";
import { createClassifier } from "./classifier";

let builtIn: Classifier | undefined;

export const classifyBuiltIn: Classify = (entry) => {
  builtIn ??= createClassifier();
  return builtIn.classify(entry);
};

/**
 * The line that best says why a container fails, in at most three requests. With no name, it is of the container that
 * holds the pod back. `absent` where none is in trouble, or its log says nothing. Whoever is shown the line must be
 * allowed to read `pods/log` in its namespace.
 */
export async function lastLineOf(
  pod: KubeObject,
  container: string | undefined,
  reader: ClusterReader,
): Promise<Lookup<LastLine>> {
  const failing = failingContainer(pod, container);
  return failing ? readLastLine(pod, failing, reader, classifyBuiltIn) : { state: "absent" };
}
