import { findResource } from "@/lib/kube/api-resources";
import type { ApiResource, ClusterReader, KindQuery, KubeObject, Lookup, UserInfo } from "@/lib/model/cluster";
import { messageOf, UserError } from "@/lib/model/errors";
import { type Millis, SECOND } from "@/lib/model/time";
import { type Discovery, discover } from "./api-resources";
import { listPages, type Selection, withKind } from "./list";
import { readTail } from "./logs/tail";
import { isPathSegment, NEVER_SECRETS, resourcePath } from "./paths";
import { statusOf } from "./request-error";
import type { Transport } from "./transport";
import type { WatchCache } from "./watch-cache";

const DISCOVERY_LIFETIME = 5 * SECOND;
/** A kind that was served a moment ago is taken to be served still; a request for it would show otherwise. */
const KNOWN_KIND_LIFETIME = 60 * SECOND;
const MAX_LISTED = 10_000;

interface TokenStatus {
  authenticated?: boolean;
  user?: Partial<Omit<UserInfo, "user">> & { username?: string };
}

export function createReader(transport: Transport, cache: WatchCache): ClusterReader {
  let cached: { at: Millis; discovery: Promise<Discovery> } | undefined;

  function discovery(lifetime: number): Promise<Discovery> {
    if (!cached || Date.now() - cached.at > lifetime) {
      cached = { at: Date.now(), discovery: discover(transport) };
      cached.discovery.catch(() => {
        cached = undefined;
      });
    }
    return cached.discovery;
  }

  async function resolve(query: KindQuery, lifetime: number): Promise<ApiResource | undefined> {
    if (!query.group && /^secrets?$/i.test(query.kind)) throw new UserError(NEVER_SECRETS);
    const known = findResource((await discovery(lifetime)).resources, query);
    if (known) return known;
    const { resources, unavailable } = await discovery(DISCOVERY_LIFETIME);
    const found = findResource(resources, query);
    if (!found && query.group && unavailable.includes(query.group))
      throw new UserError(`The API group ${query.group} is registered, but its server does not answer.`);
    return found;
  }

  return {
    resources: () => lookUp(async () => (await discovery(DISCOVERY_LIFETIME)).resources),

    resolve: (query) => lookUp(() => resolve(query, DISCOVERY_LIFETIME)),

    get: ({ group, kind, namespace, name }) =>
      lookUp(async () => {
        const resource = await resolve({ group, kind }, KNOWN_KIND_LIFETIME);
        if (!resource || !isPathSegment(name)) return undefined;
        if (resource.namespaced && !namespace) throw new UserError(`The namespace of ${kind} ${name} is not known.`);
        const object = await cache.read({ resource, namespace, name }, {}, () =>
          transport.json<KubeObject>(resourcePath(resource, { namespace, name })).catch(absentOn404),
        );
        return object && withKind(object, resource);
      }),

    list: (query, { limit = MAX_LISTED, ...selection } = {}) =>
      lookUp(async () => {
        const resource = await resolve(query, KNOWN_KIND_LIFETIME);
        if (!resource) return undefined;
        const wanted = { ...selection, limit };
        const objects = await cache.read({ resource, namespace: selection.namespace }, wanted, () =>
          listUpTo(transport, resource, wanted).catch(absentOn404),
        );
        // The cache keeps its own order, whatever a caller does with the list.
        return objects?.slice();
      }),

    logTail: (address) =>
      lookUp(() =>
        // A run that has not begun, or is not kept, is a bad request.
        readTail(transport, address).catch((error) => (statusOf(error) === 400 ? undefined : absentOn404(error))),
      ),

    reviewAccess: ({ user, groups, uid, extra, ...resourceAttributes }) =>
      lookUp(async () => {
        const spec = { user, groups, uid, extra, resourceAttributes };
        const { allowed, reason } = await transport.review<{ allowed?: boolean; reason?: string }>(
          "SubjectAccessReview",
          spec,
        );
        return { allowed: allowed === true, ...(reason && { reason }) };
      }),

    reviewToken: (token) =>
      lookUp(async () => {
        if (!token) return undefined;
        const { authenticated, user } = await transport.review<TokenStatus>("TokenReview", { token });
        const { username, groups = [], uid, extra } = user ?? {};
        return authenticated && username ? { user: username, groups, uid, extra } : undefined;
      }),
  };
}

async function listUpTo(
  transport: Transport,
  resource: ApiResource,
  selection: Selection & { limit: number },
): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for await (const { items } of listPages(transport, resource, selection)) {
    objects.push(...items);
    if (objects.length >= selection.limit) break;
  }
  return objects.slice(0, selection.limit);
}

function absentOn404(error: unknown): undefined {
  if (statusOf(error) !== 404) throw error;
}

async function lookUp<T>(read: () => Promise<T | undefined>): Promise<Lookup<T>> {
  try {
    const value = await read();
    return value === undefined ? { state: "absent" } : { state: "found", value };
  } catch (error) {
    return { state: "unreadable", reason: messageOf(error) };
  }
}
