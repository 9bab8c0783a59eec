import type { ApiResource } from "@/lib/model/cluster";
import { UserError } from "@/lib/model/errors";

/** The transport takes only paths made here, so no name from a log can steer it to a Secret. */
export type ApiPath = string & { readonly brand: "ApiPath" };

export type Query = Record<string, string | number | boolean | undefined>;
export type Collection = Pick<ApiResource, "group" | "version" | "plural" | "namespaced">;

export const NEVER_SECRETS = "Retrace never requests a Secret.";

/** Anyone may read it, and priority and fairness never queues it. */
export const LIVENESS_PATH = "/livez" as ApiPath;

/** Where a resource's plural stands, the API server reads these as verbs, and the next segment as the resource. */
const PATH_VERBS = new Set(["watch", "proxy"]);
const MAX_SEGMENT_LENGTH = 512;

/** The API server's own rule for names in a path; no object can have another. */
export function isPathSegment(name: string): boolean {
  return name.length <= MAX_SEGMENT_LENGTH && !/^\.{0,2}$|[/%\p{Cc}\p{Cs}]/u.test(name);
}

export function discoveryPath(root: "api" | "apis", groupVersion?: { group: string; version: string }): ApiPath {
  return join(groupVersion ? prefixOf(groupVersion) : [root], {});
}

export function resourcePath(
  resource: Collection,
  { namespace, name }: { namespace?: string; name?: string },
  query: Query = {},
): ApiPath {
  const plural = resource.plural.toLowerCase();
  if ((resource.group === "" && plural === "secrets") || PATH_VERBS.has(plural)) throw new UserError(NEVER_SECRETS);
  const scope = resource.namespaced && namespace ? ["namespaces", namespace] : [];
  return join([...prefixOf(resource), ...scope, plural, ...(name === undefined ? [] : [name])], query);
}

export function logPath({ namespace, pod }: { namespace: string; pod: string }, query: Query): ApiPath {
  return join(["api", "v1", "namespaces", namespace, "pods", pod, "log"], query);
}

function prefixOf({ group, version }: { group: string; version: string }): string[] {
  return group ? ["apis", group, version] : ["api", version];
}

function join(segments: string[], query: Query): ApiPath {
  const invalid = segments.find((segment) => !isPathSegment(segment));
  if (invalid !== undefined) throw new UserError(`${JSON.stringify(invalid.slice(0, 80))} is not a Kubernetes name.`);
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query))
    if (value !== undefined && value !== "") search.set(key, `${value}`);
  return `/${segments.map(encodeURIComponent).join("/")}${search.size > 0 ? `?${search}` : ""}` as ApiPath;
}
