/** The Services that an object sends requests to. An APIService is left out, since its own status says when that fails. */
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import { type Ref, sameObject } from "@/lib/model/ref";
import { at, listAt, numberAt, textAt, textsAt } from "./fields";

export interface ServiceUse {
  service: Ref & { kind: string };
  /** Its number or its name. */
  port?: number | string;
  /** A JSON pointer to the Service's name. */
  pointer: string;
  /** Writes to the cluster are refused while it does not answer. */
  blocksWrites: boolean;
}

interface Place {
  kinds: RegExp;
  /** To each record that has the Service's `name`. A star stands for every item of a list. */
  paths: string[];
}

const MOST_USES = 100;
const SERVICE_NAME = /^[a-z0-9][a-z0-9-]{0,62}$/;
const WEBHOOKS = /^(?:Validating|Mutating)WebhookConfiguration$/;

const PLACES: Place[] = [
  { kinds: /^Ingress$/, paths: ["spec.defaultBackend.service", "spec.rules.*.http.paths.*.backend.service"] },
  { kinds: WEBHOOKS, paths: ["webhooks.*.clientConfig.service"] },
  // The Gateway API's routes, and the shapes that older routers have in common.
  {
    kinds: /Route(?:TCP|UDP)?$|^HTTPProxy$/,
    paths: ["spec.rules.*.backendRefs.*", "spec.routes.*.services.*", "spec.to", "spec.alternateBackends.*"],
  },
];

function find(value: unknown, [step, ...rest]: string[], trail: string[] = []): { value: unknown; trail: string[] }[] {
  if (step === undefined) return [{ value, trail }];
  if (step !== "*") return isRecord(value) ? find(value[step], rest, [...trail, step]) : [];
  return Array.isArray(value) ? value.flatMap((item, index) => find(item, rest, [...trail, String(index)])) : [];
}

/** A backend may be of another kind, may get no share of the traffic, or may only name an action in an annotation. */
function isCalled(backend: unknown): boolean {
  const isService = (textAt(backend, "kind") ?? "Service") === "Service" && !textAt(backend, "group");
  return isService && at(backend, "weight") !== 0 && textAt(backend, "port.name") !== "use-annotation";
}

export function serviceUsesOf(object: KubeObject): ServiceUse[] {
  const { kind, metadata } = object;
  if (metadata.deletionTimestamp || groupOf(object.apiVersion) === "") return [];
  const paths = PLACES.find(({ kinds }) => kinds.test(kind))?.paths ?? [];
  return paths
    .flatMap((path) => find(object, path.split(".")))
    .flatMap(({ value, trail }): ServiceUse[] => {
      const [name = "", namespace = metadata.namespace] = [textAt(value, "name"), textAt(value, "namespace")];
      if (!SERVICE_NAME.test(name) || !namespace || !isCalled(value)) return [];
      const blocksWrites = WEBHOOKS.test(kind) && failsClosed(object, Number(trail[1]));
      const port = ["port", "port.number", "port.name"]
        .map((path) => numberAt(value, path) ?? textAt(value, path))
        .find(Boolean);
      return [
        { service: { kind: "Service", namespace, name }, port, pointer: `/${trail.join("/")}/name`, blocksWrites },
      ];
    })
    .slice(0, MOST_USES);
}

/** The API groups whose writes a webhook configuration sends to this Service. `*` counts only where it blocks them. */
export function groupsAdmittedBy(configuration: KubeObject, service: Ref): string[] {
  if (!WEBHOOKS.test(configuration.kind)) return [];
  return listAt(configuration, "webhooks").flatMap((webhook, index) => {
    const [name = "", namespace] = ["name", "namespace"].map((key) => textAt(webhook, `clientConfig.service.${key}`));
    if (!sameObject({ kind: "Service", namespace, name }, service)) return [];
    const groups = listAt(webhook, "rules").flatMap((rule) => textsAt(rule, "apiGroups"));
    return groups.filter((group) => group !== "*" || failsClosed(configuration, index));
  });
}

function failsClosed(configuration: KubeObject, index: number): boolean {
  return textAt(listAt(configuration, "webhooks")[index], "failurePolicy") !== "Ignore";
}

export function readyEndpointsIn(slice: KubeObject): number {
  return listAt(slice, "endpoints").filter((endpoint) => at(endpoint, "conditions.ready") !== false).length;
}
