import { setImmediate as breathe } from "node:timers/promises";
import type { Status } from "@/lib/model/incident";
import { isOpenStatus } from "@/lib/model/rating";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { IncidentDetail } from "@/lib/model/views";
import type { LifecycleMark } from "@/lib/storage/outbox";
import { alertKey } from "./channels/alertmanager";
import type { Match, Receiver } from "./config";
import { type Change, type Notification, notificationOf } from "./notification";

/** What decides whether a receiver is owed word of an incident. */
export interface IncidentState {
  status: Status;
  /** How and when its present run of failures began. */
  onset: Onset;
  /** When it last failed, or a check last found its cause. */
  confirmedAt: Millis;
}

export interface Incidents {
  /** By id, the clusters' incidents that pass the filters, and are neither noise nor muted. */
  matching(match: Match): Promise<Map<string, IncidentState>>;
  /** Of any stored incident, as of the last `matching`. Undefined once it is gone. */
  statusOf(id: string): Promise<Status | undefined>;
  detail(id: string): Promise<IncidentDetail | undefined>;
  /** Where links point. */
  baseUrl: string;
}

interface Onset {
  change: Exclude<Change, "recovered">;
  /** RFC 3339. */
  at: string;
}

/** An incident that a receiver takes to be open. */
export interface Followed extends Onset {
  /** Release 0.1 also stored incidents that were still to be told, without this. */
  told?: Notification;
}

/** A change of an incident that a receiver may have to hear of. */
export interface Transition {
  id: string;
  change: Change;
  at: string;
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
  /** When the receiver was first configured. What has not failed since is history to it. */
  since: Millis;
}

/**
 * Where what is stored differs from what the receiver was told, whatever led to that: a restart, a mute that ended,
 * noise that persisted. The marks come first, and add the changes that were over before anyone looked.
 */
export async function owedTransitions(marks: LifecycleMark[], situation: Situation): Promise<Transition[]> {
  const { receiver, incidents, followed, since } = situation;
  const matching = await incidents.matching(receiver.match);
  const owed = marks
    .filter(({ type, incidentId, backfilled }) => type === "recovered" || (!backfilled && matching.has(incidentId)))
    .map(({ incidentId, type, time }): Transition => ({ id: incidentId, change: type, at: toRfc3339(time) }));
  const marked = new Set(owed.map(({ id }) => id));
  for (const [id, { status, onset, confirmedAt }] of matching) {
    if (isOpenStatus(status) && confirmedAt >= since && !followed.get(id)?.told && !marked.has(id))
      owed.push({ id, ...onset });
  }
  for (const id of followed.keys()) {
    if (marked.has(id) || (await incidents.statusOf(id)) !== "recovered") continue;
    owed.push({ id, change: "recovered", at: toRfc3339(Date.now()) });
  }
  return owed;
}

export async function gatherNews(owed: Transition[], { receiver, incidents, followed }: Situation): Promise<News> {
  const news: News = { notifications: [], followed: new Map() };
  for (const { id, change, at } of owed) {
    const known = news.followed.has(id) ? news.followed.get(id) : followed.get(id);
    if (change === "recovered") {
      news.followed.set(id, null);
      const detail = known?.told && (await detailOf(id, incidents));
      // An alert is resolved under the labels that it fired with, whether or not it was muted since.
      if (known?.told && receiver.type === "alertmanager") news.notifications.push({ ...known.told, change, at });
      else if (detail && !detail.mute) news.notifications.push(notificationOf(change, detail, at, incidents.baseUrl));
    } else if (!known?.told || Date.parse(at) > Date.parse(known.at)) {
      const detail = await detailOf(id, incidents);
      if (!detail) continue;
      const told = notificationOf(change, detail, at, incidents.baseUrl);
      news.notifications.push(told);
      news.followed.set(id, { change, at, told });
    }
  }
  // Retention removes incidents that were never seen to recover.
  for (const id of followed.keys()) if (!(await incidents.statusOf(id))) news.followed.set(id, null);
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
    const detail = state.told && isOpenStatus(matching.get(id)?.status) && (await detailOf(id, incidents));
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
