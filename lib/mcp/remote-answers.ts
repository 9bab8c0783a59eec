import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { SECOND } from "@/lib/model/time";
import type { Failure, Incident, IncidentDetail, ServerStatus, SourceView } from "@/lib/model/views";
import { type Answers, EVIDENCE_SHOWN } from "./answers";

const TIMEOUT = 30 * SECOND;
const MOST_DIAGNOSED = 10;
const NO_NAMESPACE = "No namespace was given, so only default and cluster-scoped objects were looked at.";
const HEALTHY = new Set<SourceView["state"]>(["streaming", "ended"]);

const SHORT_NAMES = new Map(
  Object.entries({
    cj: "cronjob",
    cm: "configmap",
    deploy: "deployment",
    ds: "daemonset",
    hpa: "horizontalpodautoscaler",
    ing: "ingress",
    no: "node",
    ns: "namespace",
    po: "pod",
    pv: "persistentvolume",
    pvc: "persistentvolumeclaim",
    rs: "replicaset",
    sts: "statefulset",
    svc: "service",
  }),
);

type Query = Record<string, string | number | string[] | undefined>;
type Page = { incidents: Incident[]; nextCursor: string | null };

/** Asks a running Retrace through its API, so the token's owner gets exactly what the pages would show them. */
export function remoteAnswers(address: string, credential: string | undefined): Answers {
  const token = credential?.trim();
  const base = apiBase(address);
  if (token && !/^[!-~]+$/.test(token)) throw new UserError("RETRACE_TOKEN must be the token alone, with no spaces.");
  const get = <Body>(path: string, query: Query = {}): Promise<Body> => {
    const url = new URL(path, base);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    return request(url, token);
  };
  const blindSpots = async (): Promise<string[]> => {
    const [{ problems, clusters, viewer }, { sources }] = await Promise.all([
      get<ServerStatus>("status"),
      get<{ sources: SourceView[] }>("sources"),
    ]);
    const unread = sources.filter(({ state }) => !HEALTHY.has(state));
    return [
      ...new Set([
        ...problems,
        // A cluster that nothing collects any more has only sources that have ended.
        ...clusters.flatMap(({ detail }) => detail ?? []),
        ...unread.map(({ name, state, detail }) => detail ?? `${name} is ${state}.`),
        ...(viewer ? [`Whatever ${viewer.name} may not read in the cluster is left out.`] : []),
      ]),
    ];
  };

  return {
    async list(question) {
      const { incidents, nextCursor } = await get<Page>("incidents", { ...question });
      return { incidents, more: Boolean(nextCursor), blindSpots: await blindSpots() };
    },
    async explain(id) {
      const incident = await get<IncidentDetail>(`incidents/${id}`);
      const { failures } = await get<{ failures: Failure[] }>(`incidents/${id}/failures`, { limit: EVIDENCE_SHOWN });
      return { incident, evidence: failures };
    },
    async diagnose(object) {
      const find = async ({ kind = "", namespace = "", name }: Ref): Promise<Incident[]> =>
        (await get<Page>("incidents", { resource: `${kind}/${namespace}/${name}`, limit: MOST_DIAGNOSED })).incidents;
      const detail = (id: string): Promise<IncidentDetail> => get(`incidents/${id}`);
      const resource = await identify(object, find);
      const own = await Promise.all((await find(resource)).map(({ id }) => detail(id)));
      const rootIds = new Set(
        own.flatMap(({ related }) => related.flatMap(({ id, relation }) => (relation === "caused-by" ? id : []))),
      );
      const roots = await Promise.all([...rootIds].map(detail));
      return {
        resource,
        incidents: [...roots, ...own.filter(({ id }) => !rootIds.has(id))],
        blindSpots: [...(own.length === 0 && !object.namespace ? [NO_NAMESPACE] : []), ...(await blindSpots())],
      };
    },
  };
}

/** With no cluster to look the kind up in, it is matched against the kinds of what is failing under that name. */
async function identify(
  { kind, namespace, name }: Ref & { kind: string },
  find: (ref: Ref) => Promise<Incident[]>,
): Promise<Ref> {
  const [given = ""] = kind.toLowerCase().split(".");
  const spelled = SHORT_NAMES.get(given) ?? given;
  for (const candidate of namespace ? [namespace, undefined] : [undefined, "default"]) {
    const refs = (await find({ namespace: candidate, name })).flatMap(({ resources }) =>
      resources.flatMap((ref) => [ref, ref.owner ?? ref]),
    );
    const found = refs.find((ref) => ref.name === name && spellingsOf(ref.kind?.toLowerCase() ?? "").includes(spelled));
    if (found) return { kind: found.kind, namespace: candidate, name };
  }
  return { kind: SHORT_NAMES.get(given) ?? kind, namespace, name };
}

function spellingsOf(kind: string): string[] {
  return [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")];
}

function apiBase(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username) {
    throw new UserError("--url must look like http://127.0.0.1:7420; a token goes in RETRACE_TOKEN.");
  }
  return new URL(`${url.pathname.replace(/(?:\/api\/v1)?\/?$/, "")}/api/v1/`, url.origin);
}

async function request<Body>(url: URL, token: string | undefined): Promise<Body> {
  const response = await fetch(url, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch((error: unknown) => {
    const reason = codeOf(error instanceof Error && error.cause) ?? messageOf(error);
    throw new UserError(`No Retrace answers at ${url.origin} (${reason}); start one, or check --url.`);
  });
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok && isRecord(body)) return body as Body;
  if (response.status === 401) {
    throw new UserError(`${url.origin} ${token ? "refused the token in" : "needs a token; put one in"} RETRACE_TOKEN.`);
  }
  const message = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  throw new UserError(
    typeof message === "string"
      ? message
      : `${url.origin} answered HTTP ${response.status}, and not as Retrace does; check --url.`,
  );
}
