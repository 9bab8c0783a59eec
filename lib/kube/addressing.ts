/** What a custom object says about which controller, if any, is to work on it. */
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import { at, labelsAt, textAt } from "./fields";

const ADDRESS_FIELDS = ["controllerName", "controller", "controllerClass", "gatewayClassName", "ingressClassName"];
/** Each is tried on `name=value`, for a label's or an annotation's name without its domain. */
const OPT_OUTS = [
  /^(?:pause|skip|disable|ignore|stop|do.?not).?reconcil\w*=true$/i,
  /^reconcil[\w-]*=(?:disabled|false|off|skip|paused)$/i,
  /^(?:managed=false|unmanaged=true|paused?=true|paused-replicas=\d+)$/i,
];

/** Where several products implement one kind, each takes only the objects that name it or its class. */
export function addresseeOf(object: KubeObject): string | undefined {
  return ADDRESS_FIELDS.map((field) => textAt(object, `spec.${field}`)).find(Boolean);
}

/** Its own controller is told to leave it alone. The same words under a deploy tool's domain speak to that tool. */
export function hasOptedOut(object: KubeObject): boolean {
  if (textAt(object, "spec.managementState")?.toLowerCase() === "unmanaged" || at(object, "spec.unmanaged") === true)
    return true;
  const makerOf = (domain: string): string => domain.split(".").slice(-2).join(".");
  const marks = { ...labelsAt(object, "metadata.labels"), ...labelsAt(object, "metadata.annotations") };
  return Object.entries(marks).some(([key, value]) => {
    const [name, domain] = key.split("/").reverse();
    const isOwn = domain === undefined || makerOf(domain) === makerOf(groupOf(object.apiVersion));
    return isOwn && OPT_OUTS.some((optOut) => optOut.test(`${name}=${value}`));
  });
}
