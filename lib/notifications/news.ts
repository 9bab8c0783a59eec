import { setImmediate as breathe } from "node:timers/promises";
import type { Status } from "@/lib/model/incident";
import { toRfc3339 } from "@/lib/model/time";
import type { IncidentDetail } from "@/lib/model/views";
import type { LifecycleMark } from "@/lib/storage/outbox";
import { alertKey } from "./channels/alertmanager";
import type { Match, Receiver } from "./config";
import { type Change, type Notification, notificationOf } from "./notification";

export interface Incidents {
  /** By id, the status of those that pass the filters, and are neither noise nor muted. */
  matching(match: Match): Promise<Map<string, Status>>;
  exists(id: string): Promise<boolean>;
  detail(id: string): Promise<IncidentDetail | undefined>;
  /** Where links point. */
  baseUrl: string;
}

/** An incident that opened or regressed while Retrace watched, and has not recovered. */
export interface Followed {
  change: Exclude<Change, "recovered">;
  at: string;
  /** Absent while it does not match: it may yet become critical, reach a namespace or lose its mute. */
  told?: Notification;
}

export interface News {
  notifications: Notification[];
  /** What is to change in the followed incidents; null stops following one. */
  followed: Map<string, Followed | null>;
}

interface Situation {
  receiver: Receiver;
  incidents: Incidents;
  followed: ReadonlyMap<string, Followed>;
}

/** What a receiver is owed for these marks, and for followed incidents that have come to match since. */
export async function gatherNews(marks: LifecycleMark[], { receiver, incidents, followed }: Situation): Promise<News> {
  const news: News = { notifications: [], followed: new Map() };
  const untold = [...followed].filter(([, { told }]) => !told);
  if (marks.length + untold.length === 0) return news;
  const matching = await incidents.matching(receiver.match);
  const tell = (state: Followed, detail: IncidentDetail): void => {
    const told = notificationOf(state.change, detail, state.at, incidents.baseUrl);
    news.notifications.push(told);
    news.followed.set(detail.id, { ...state, told });
  };

  for (const { incidentId: id, type, time, backfilled } of marks) {
    const at = toRfc3339(time);
    if (type === "recovered") {
      const told = (news.followed.has(id) ? news.followed.get(id) : followed.get(id))?.told;
      news.followed.set(id, null);
      const detail = told && (await detailOf(id, incidents));
      // An alert is resolved under the labels that it fired with, whether or not it was muted since.
      if (told && receiver.type === "alertmanager") news.notifications.push({ ...told, change: type, at });
      else if (detail && !detail.mute) news.notifications.push(notificationOf(type, detail, at, incidents.baseUrl));
    } else if (!backfilled) {
      news.followed.set(id, { change: type, at });
      const detail = matching.has(id) && (await detailOf(id, incidents));
      if (detail) tell({ change: type, at }, detail);
    }
  }
  for (const [id, state] of untold) {
    const detail = isActive(matching.get(id)) && !news.followed.has(id) && (await detailOf(id, incidents));
    if (detail) tell(state, detail);
  }
  // Retention removes incidents that were never seen to recover.
  for (const id of followed.keys()) if (!(await incidents.exists(id))) news.followed.set(id, null);
  return news;
}

/**
 * The alerts that must be repeated to stay alive. One that is quiet or muted is left to run out. One whose labels have
 * changed is another alert to Alertmanager, so `replacements` resolves the old and fires the new.
 */
export async function gatherFiring({
  receiver,
  incidents,
  followed,
}: Situation): Promise<{ firing: Notification[]; replacements: News }> {
  const firing: Notification[] = [];
  const replacements: News = { notifications: [], followed: new Map() };
  const matching = await incidents.matching(receiver.match);
  for (const [id, state] of followed) {
    const detail = state.told && isActive(matching.get(id)) && (await detailOf(id, incidents));
    if (!state.told || !detail) continue;
    const told = notificationOf(state.change, detail, state.at, incidents.baseUrl);
    if (alertKey(told) === alertKey(state.told)) {
      firing.push(told);
    } else {
      replacements.notifications.push({ ...state.told, change: "recovered" }, told);
      replacements.followed.set(id, { ...state, told });
    }
  }
  return { firing, replacements };
}

/** Undefined too for an incident that was merged into another, which is announced under its own id. */
async function detailOf(id: string, incidents: Incidents): Promise<IncidentDetail | undefined> {
  // SQLite answers synchronously, so a storm would otherwise hold up the pages.
  await breathe();
  const detail = await incidents.detail(id);
  return detail?.id === id ? detail : undefined;
}

function isActive(status: Status | undefined): boolean {
  return status === "failing" || status === "waiting";
}
