import type { IncidentDetail } from "@/lib/model/views";

export type Change = "opened" | "regressed" | "recovered";

const LISTED_RESOURCES = 10;

/** What a receiver is told. It is stored in the outbox and sent to webhooks as it is, so fields are only ever added. */
export interface Notification {
  change: Change;
  /** RFC 3339. */
  at: string;
  /** The incident's page. */
  url: string;
  incident: Pick<
    IncidentDetail,
    | "id"
    | "cluster"
    | "cause"
    | "culprit"
    | "title"
    | "status"
    | "severity"
    | "count"
    | "firstSeen"
    | "lastSeen"
    | "controllers"
    | "resources"
    | "resourceCount"
    | "summary"
    | "explanation"
    | "runbook"
    | "checks"
    | "fixes"
  >;
}

/** One request's worth: a single notification, or a digest of several. Its id is the same on every retry. */
export interface Delivery {
  id: string;
  notifications: Notification[];
}

export interface Post {
  url: string;
  body: string;
  headers?: Record<string, string>;
}

export function notificationOf(change: Change, detail: IncidentDetail, at: string, baseUrl: string): Notification {
  const { id, cluster, cause, culprit, title, status, severity, count, firstSeen, lastSeen } = detail;
  const { controllers, resources, resourceCount, summary, explanation, runbook, checks, fixes } = detail;
  return {
    change,
    at,
    url: `${baseUrl.replace(/\/$/, "")}/incidents/${encodeURIComponent(id)}`,
    incident: {
      ...{ id, cluster, cause, culprit, title, status, severity, count, firstSeen, lastSeen },
      ...{ controllers, resourceCount, summary, explanation, runbook, checks },
      resources: resources.slice(0, LISTED_RESOURCES),
      fixes: fixes.slice(0, 1),
    },
  };
}
