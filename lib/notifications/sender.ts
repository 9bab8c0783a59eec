import { randomUUID } from "node:crypto";
import { Backoff } from "@/lib/model/backoff";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { latestChange } from "@/lib/storage/changes";
import { type OutboxState, readLifecycle, readOutbox, removeDelivery, updateOutbox } from "@/lib/storage/outbox";
import type { Sql } from "@/lib/storage/schema";
import { alertmanagerPost, KEEP_ALIVE } from "./channels/alertmanager";
import { SLACK_REMEDIES, slackPost } from "./channels/slack";
import { webhookPost } from "./channels/webhook";
import type { NotifyConfig, Receiver } from "./config";
import { type Followed, gatherFiring, gatherNews, type Incidents, type News, owedTransitions } from "./news";
import type { Delivery, Notification, Post } from "./notification";
import { type Failure, post } from "./post";

/** In a storm that does not pause, news goes out after this many waits. */
const MOST_WAITS = 6;
/** Even while nothing is stored, a mute can run out. */
const COMPARE_EVERY = 10 * SECOND;
const LONGEST_RETRY_AFTER = 10 * MINUTE;
/** These refuse one message and not the sender, so retrying for ever would hold up all that follow. */
const REFUSALS = new Set([400, 413, 422]);
const MOST_REFUSALS = 5;
const GONE = 410;
const TOO_LARGE = 413;

export interface SenderOptions extends Pick<NotifyConfig, "wait" | "digestAt"> {
  receiver: Receiver;
  incidents: Incidents;
  /** Gives up a request that is under way; its delivery stays stored. */
  signal: AbortSignal;
  log(message: string): void;
}

/** A receiver's name in the database. What one type was told means nothing to another. */
export function receiverKey({ type, name }: Receiver): string {
  return `${type}/${name}`;
}

/**
 * Serves one receiver, in order and at least once. While a delivery is failing, later news stays in the store,
 * so the end of an outage brings one digest and not a flood.
 */
export class Sender {
  /** Why the receiver is not being reached. */
  problem: string | undefined;
  private readonly backoff = new Backoff(SECOND, MINUTE);
  private refusals = 0;
  private retryAt = 0;
  private keepAliveAt = 0;
  private compareAt = 0;
  /** What is left to send of the first delivery in the queue. */
  private parts: Delivery[] = [];
  private gathering: { owed: number; since: Millis; latest: Millis } | undefined;

  private constructor(
    private readonly sql: Sql,
    private readonly state: OutboxState<Followed, Delivery>,
    private readonly options: SenderOptions,
  ) {}

  /** `sql` must be this process's claim on the receiver. After any error, open another. */
  static async open(sql: Sql, options: SenderOptions): Promise<Sender> {
    return new Sender(sql, await readOutbox(sql, receiverKey(options.receiver)), options);
  }

  /** Does what is due, with at most one delivery: Slack takes one message a second. */
  async step(now: Millis): Promise<void> {
    if (now < this.retryAt) return;
    if (this.state.queue.length === 0) await this.collect(now);
    // This fails if the claim was lost since the queue was read, and the delivery is now another process's.
    else await latestChange(this.sql);
    const [next] = this.state.queue;
    if (next && (await this.sendInParts(next.delivery, now))) {
      await removeDelivery(this.sql, receiverKey(this.options.receiver), next.position);
      this.state.queue.shift();
    } else if (!next && this.options.receiver.type === "alertmanager" && now >= this.keepAliveAt) {
      await this.keepAlive(now);
    }
  }

  private async collect(now: Millis): Promise<void> {
    const { marks, seq } = await readLifecycle(this.sql, this.state.seq);
    if (seq === this.state.seq && !this.gathering && now < this.compareAt) return;
    this.compareAt = now + COMPARE_EVERY;
    const situation = { ...this.options, ...this.state };
    const owed = await owedTransitions(marks, situation);
    if (owed.length > 0 && this.shouldWait(owed.length, now)) return;
    this.gathering = undefined;
    const news = await gatherNews(owed, situation);
    if (marks.length + news.followed.size > 0) await this.store(news, seq);
    this.state.seq = seq;
  }

  /** The pause lets a storm gather, and the first live checks finish. */
  private shouldWait(owed: number, now: Millis): boolean {
    if (this.gathering?.owed !== owed) this.gathering = { owed, since: this.gathering?.since ?? now, latest: now };
    const { wait } = this.options;
    return now < Math.min(this.gathering.latest + wait, this.gathering.since + MOST_WAITS * wait);
  }

  private async store({ notifications, followed }: News, seq: number): Promise<void> {
    const { receiver, digestAt } = this.options;
    // Alertmanager does its own grouping.
    const together = notifications.length >= (receiver.type === "alertmanager" ? 1 : digestAt);
    const groups: Notification[][] = together ? [notifications] : notifications.map((one) => [one]);
    const queue = groups.map((group, position) => ({ position, delivery: { id: randomUUID(), notifications: group } }));
    await updateOutbox(this.sql, receiverKey(receiver), { seq, followed, queue });
    this.state.queue = queue;
    for (const [id, state] of followed) {
      if (state) this.state.followed.set(id, state);
      else this.state.followed.delete(id);
    }
  }

  private async keepAlive(now: Millis): Promise<void> {
    const { firing, replacements } = await gatherFiring({ ...this.options, ...this.state });
    if (replacements.followed.size > 0) await this.store(replacements, this.state.seq);
    if (firing.length === 0) this.problem = undefined;
    if (firing.length === 0 || (await this.repeat({ id: randomUUID(), notifications: firing }, now))) {
      this.keepAliveAt = now + KEEP_ALIVE;
    }
  }

  private async repeat(alerts: Delivery, now: Millis): Promise<boolean> {
    const outcome = await this.send(alerts, now);
    if (outcome !== "too-large") return outcome === "done";
    for (const half of halvesOf(alerts)) if (!(await this.repeat(half, now))) return false;
    return true;
  }

  /** Whether the delivery is done with. A digest that is too large for the receiver is halved until it fits. */
  private async sendInParts(delivery: Delivery, now: Millis): Promise<boolean> {
    const [part = delivery, ...rest] = this.parts;
    const outcome = await this.send(part, now);
    if (outcome === "failed") return false;
    this.parts = outcome === "too-large" ? [...halvesOf(part), ...rest] : rest;
    return this.parts.length === 0;
  }

  private async send(delivery: Delivery, now: Millis): Promise<"done" | "failed" | "too-large"> {
    const { receiver, log } = this.options;
    const outcome = await post(postFor(receiver, delivery, now), receiver.token, this.options.signal);
    if (!outcome.sent && this.options.signal.aborted) return "failed";
    if (!outcome.sent && outcome.status === TOO_LARGE && delivery.notifications.length > 1) return "too-large";
    if (!outcome.sent && !this.givesUp(outcome)) {
      const remedy = remedyFor(receiver, outcome);
      const asked = remedy ? LONGEST_RETRY_AFTER : Math.min(LONGEST_RETRY_AFTER, outcome.retryAfter ?? 0);
      this.retryAt = now + Math.max(this.backoff.next(), asked);
      const problem = `Notifications to ${receiver.name} are waiting, because ${outcome.reason}; ${remedy ?? "Retrace keeps trying"}.`;
      if (problem !== this.problem) log(problem);
      this.problem = problem;
      return "failed";
    }
    if (!outcome.sent)
      log(`A notification to ${receiver.name} was given up, because ${outcome.reason} ${MOST_REFUSALS} times.`);
    else if (this.problem) log(`Notifications reach ${receiver.name} again.`);
    this.problem = undefined;
    this.backoff.reset();
    this.refusals = 0;
    return "done";
  }

  private givesUp(failure: Failure): boolean {
    if (remedyFor(this.options.receiver, failure) || !REFUSALS.has(failure.status ?? 0)) return false;
    return ++this.refusals >= MOST_REFUSALS;
  }
}

/** What a person must do, where trying again will not help. The news is kept for when they have. */
function remedyFor({ type }: Receiver, { status, code = "" }: Failure): string | undefined {
  const known = type === "slack" ? SLACK_REMEDIES.get(code) : undefined;
  return known ?? (status === GONE ? "give the receiver a new address, or remove it" : undefined);
}

/** Their ids derive from the whole's, so a receiver can still drop what a restart repeats. */
function halvesOf({ id, notifications }: Delivery): Delivery[] {
  const middle = Math.ceil(notifications.length / 2);
  return [
    { id: `${id}-1`, notifications: notifications.slice(0, middle) },
    { id: `${id}-2`, notifications: notifications.slice(middle) },
  ];
}

function postFor(receiver: Receiver, delivery: Delivery, now: Millis): Post {
  switch (receiver.type) {
    case "slack":
      return slackPost(receiver.url, delivery);
    case "webhook":
      return webhookPost(receiver.url, receiver.secret, delivery, now);
    case "alertmanager":
      return alertmanagerPost(receiver, delivery.notifications, now);
  }
}
