import { RequestError, UserError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { blindSpotsIn, followedClusters, type SightReport, worstSight } from "@/lib/model/sight";
import { SECOND } from "@/lib/model/time";
import { existsIn, nodesOf } from "@/lib/model/trace-nodes";
import type { ClusterTrace, Failure, Incident, IncidentDetail, ServerStatus, TraceAnswer } from "@/lib/model/views";
import { proxiedFetch, whyUnreachable } from "@/lib/net/fetch";
import { toHeader } from "@/lib/net/headers";
import { type Answers, EVIDENCE_SHOWN } from "./answers";
import { findObject } from "./find-object";

const TIMEOUT = 30 * SECOND;
const MOST_DIAGNOSED = 10;
const MOST_SEARCHED = 100;

type Query = Record<string, string | number | string[] | undefined>;
type Page = { incidents: Incident[]; nextCursor: string | null };

/** A running Retrace, and whom to be there. */
export interface Remote {
  url: string;
  token?: string;
  /** One of its clusters: the token's own, and the only one that is asked about. */
  cluster?: string;
}

export function clientOf(remote: Remote): <Body>(path: string, query?: Query) => Promise<Body> {
  const token = remote.token?.trim();
  const base = apiBase(remote.url);
  if (token && !/^[!-~]+$/.test(token)) throw new UserError("RETRACE_TOKEN must be the token alone, with no spaces.");
  return (path, query = {}) => {
    const url = new URL(path, base);
    // A token sees its own cluster alone, by whichever name it was called.
    const cluster = !token && ["incidents", "trace", "report"].includes(path) ? remote.cluster : undefined;
    for (const [name, value] of Object.entries({ ...query, cluster: query.cluster ?? cluster }))
      if (value !== undefined) url.searchParams.set(name, String(value));
    return request(url, { ...remote, token });
  };
}

export async function remoteTrace(remote: Remote, { kind, namespace = "", name }: Ref): Promise<ClusterTrace> {
  const answer = await clientOf(remote)<TraceAnswer>("trace", { resource: `${kind}/${namespace}/${name}` });
  if (!answer.trace) throw new RequestError("not-found", answer.reason);
  return answer;
}

/** Asks a running Retrace through its API, so the token's owner gets exactly what the pages would show them. */
export function remoteAnswers(remote: Remote): Answers {
  const get = clientOf(remote);
  const sight = async (...caveats: string[]): Promise<SightReport> => {
    const { problems, clusters, viewer } = await get<ServerStatus>("status");
    const sights = followedClusters(clusters).map((cluster) => cluster.sight);
    const narrowed = viewer ? [`Whatever ${viewer.name} may not read in the cluster is left out.`] : [];
    return {
      sight: sights.length > 0 ? worstSight(sights) : "not-reading",
      blindSpots: [...new Set([...caveats, ...problems, ...blindSpotsIn(clusters), ...narrowed])],
    };
  };

  return {
    async list(question) {
      const { incidents, nextCursor } = await get<Page>("incidents", { ...question });
      return { incidents, more: Boolean(nextCursor), ...(await sight()) };
    },
    async explain(id) {
      const incident = await get<IncidentDetail>(`incidents/${id}`);
      const { failures } = await get<{ failures: Failure[] }>(`incidents/${id}/failures`, { limit: EVIDENCE_SHOWN });
      return { incident, evidence: failures };
    },
    async diagnose(object) {
      const find = async (query: Query): Promise<Incident[]> =>
        (await get<Page>("incidents", { ...query, limit: MOST_SEARCHED })).incidents;
      const detail = (id: string): Promise<IncidentDetail> => get(`incidents/${id}`);
      // Its incidents may be of files, or of a cluster that it no longer follows.
      const traced = await remoteTrace(remote, object).catch((error: unknown) =>
        error instanceof RequestError ? error : Promise.reject(error),
      );
      const { trace = null, context } = traced instanceof Error ? {} : traced;
      const exists = existsIn(trace);
      const { resource, incidents, caveat } = await findObject({ ...object, ...(exists && trace?.root.ref) }, find);
      const onPath = trace ? nodesOf(trace.root).flatMap(({ onPath, incident }) => (onPath && incident) || []) : [];
      const ids = [...new Set([...incidents, ...onPath].map(({ id }) => id))];
      const own = await Promise.all(ids.slice(0, MOST_DIAGNOSED).map(detail));
      const untraced =
        traced instanceof Error
          ? `It could not be traced: ${traced.message}`
          : trace?.root.state === "unread" && trace.root.message;
      const rootIds = new Set(
        own.flatMap(({ related }) => related.flatMap(({ id, relation }) => (relation === "caused-by" ? id : []))),
      );
      const roots = await Promise.all([...rootIds].map(detail));
      return {
        resource: trace && (exists || incidents.length === 0) ? trace.root.ref : resource,
        exists,
        trace: exists === false && incidents.length > 0 ? null : trace,
        context,
        incidents: [...roots, ...own.filter(({ id }) => !rootIds.has(id))],
        ...(await sight(...[exists === null && caveat, untraced].filter((one) => typeof one === "string"))),
      };
    },
  };
}

function apiBase(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username) {
    throw new UserError("--url must look like http://127.0.0.1:7420; a token goes in RETRACE_TOKEN.");
  }
  return new URL(`${url.pathname.replace(/(?:\/api\/v1)?\/?$/, "")}/api/v1/`, url.origin);
}

async function request<Body>(url: URL, { token, cluster }: Remote): Promise<Body> {
  const response = await proxiedFetch(url, {
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(cluster && { "retrace-cluster": toHeader(cluster) }),
    },
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch((error: unknown) => {
    const reason = whyUnreachable(url, error);
    throw new RequestError(
      "unavailable",
      `No Retrace answers at ${url.origin} (${reason}); start one, or check --url.`,
    );
  });
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok && isRecord(body)) return body as Body;
  if (response.status === 401) {
    if (!token) throw new UserError(`${url.origin} needs a token; put one in RETRACE_TOKEN.`);
    const advice = cluster ? `check that it is from ${cluster}` : "with several clusters, name its own with --cluster";
    throw new UserError(`${url.origin} refused the token in RETRACE_TOKEN. It may have expired; ${advice}.`);
  }
  const message = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  if (typeof message !== "string")
    throw new UserError(`${url.origin} answered HTTP ${response.status}, and not as Retrace does; check --url.`);
  throw new RequestError(response.status === 503 ? "unavailable" : "bad-request", message);
}
