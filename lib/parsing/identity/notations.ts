import type { Ref } from "@/lib/model/ref";
import { makeRef, NAME, NAMESPACE, splitNameDotNamespace } from "./names";

const STRIMZI = new RegExp(String.raw`\b([A-Z]\w{1,62})\((${NAMESPACE})/(${NAME})\)`);
const JAVA_SDK = /(?:Resource|CustomResource)ID\{name='([^']{1,253})', namespace='([^']{0,63})'/;
const KUBE_RS = /(?:object\.ref=|object )([A-Z]\w{1,62})\.v\w{1,20}\.([a-z0-9.-]{0,253})\/([a-z0-9.-]{1,320})/;
const KUBELET = new RegExp(String.raw`(${NAME})_(${NAMESPACE}) ?\([0-9a-f-]{32,36}\)`);

/** The object, where a framework has written it into the text in its own unmistakable way. */
export function objectFromNotation(text: string): Ref | undefined {
  const strimzi = STRIMZI.exec(text);
  if (strimzi?.[3]) return makeRef(strimzi[3], strimzi[2], strimzi[1]);
  const java = JAVA_SDK.exec(text);
  if (java?.[1]) return makeRef(java[1], java[2] === "null" ? undefined : java[2]);
  const rust = KUBE_RS.exec(text);
  if (rust?.[3]) {
    const { name, namespace } = splitNameDotNamespace(rust[3]);
    return makeRef(name, namespace, rust[1], rust[2]);
  }
  const pod = /[0-9a-f]{12}\)/.test(text) ? KUBELET.exec(text) : null;
  return pod?.[1] ? makeRef(pod[1], pod[2], "Pod") : undefined;
}
