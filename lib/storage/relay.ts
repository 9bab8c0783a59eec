import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "kysely";
import pg from "pg";
import { SECOND } from "@/lib/model/time";
import { configFor, onSession } from "./postgres";
import type { Sql } from "./schema";

const QUESTIONS = "retrace_questions";
/** A notification holds just under 8,000 bytes. */
const PIECE = /.{1,7500}/g;
const ANSWER_DEADLINE = 4 * SECOND;
const HEARTBEAT = 2 * SECOND;

interface Asked<Question> {
  replyTo: string;
  id: number;
  question: Question;
}

/**
 * Lets processes that share a PostgreSQL database ask each other for what is only in their memory. It runs on
 * LISTEN and NOTIFY, so they need no route to each other and nothing is written to a table.
 */
export class Relay<Question, Answer> {
  private readonly inbox = `retrace_answers_${randomBytes(8).toString("hex")}`;
  private readonly waiting = new Map<number, { pieces: string[]; resolve(answer: Answer | undefined): void }>();
  private session: Sql | undefined;
  private lastId = 0;

  /** `answer` gives undefined for a question that is another process's to answer. */
  constructor(
    private readonly url: string,
    private readonly answer: (question: Question) => Answer | undefined | Promise<Answer | undefined>,
  ) {}

  /** Listens until the abort, through outages of the database, which others report. */
  async run(stop: AbortSignal): Promise<void> {
    const pause = (): Promise<void> => sleep(HEARTBEAT, undefined, { signal: stop }).catch(() => {});
    while (!stop.aborted) {
      const client = new pg.Client(configFor(this.url)).on("error", () => {});
      client.on("notification", (notification) => void this.receive(notification).catch(() => {}));
      try {
        await client.connect();
        // A listener that froze would keep the server from ever emptying its queue.
        await client.query(`set idle_session_timeout = '30s'; listen ${QUESTIONS}; listen ${this.inbox}`);
        this.session = onSession(client);
        for (await pause(); !stop.aborted; await pause()) await sql`select 1`.execute(this.session);
      } catch {
        await pause();
      }
      this.session = undefined;
      await client.end().catch(() => {});
    }
  }

  /** Undefined when nobody answers in time. */
  ask(question: Question): Promise<Answer | undefined> {
    const id = ++this.lastId;
    const asked: Asked<Question> = { replyTo: this.inbox, id, question };
    return new Promise<Answer | undefined>((resolve) => {
      this.waiting.set(id, { pieces: [], resolve });
      setTimeout(() => resolve(undefined), ANSWER_DEADLINE).unref();
      this.notify(QUESTIONS, [JSON.stringify(asked)]).catch(() => resolve(undefined));
    }).finally(() => this.waiting.delete(id));
  }

  private async receive({ channel, payload = "" }: pg.Notification): Promise<void> {
    if (channel === QUESTIONS) return this.reply(JSON.parse(payload));
    const [id, left, piece = ""] = payload.split(" ");
    const asker = this.waiting.get(Number(id));
    asker?.pieces.push(piece);
    if (left === "0") asker?.resolve(JSON.parse(gunzipSync(Buffer.from(asker.pieces.join(""), "base64")).toString()));
  }

  private async reply({ replyTo, id, question }: Asked<Question>): Promise<void> {
    const answer = await this.answer(question);
    if (answer === undefined) return;
    const pieces = gzipSync(JSON.stringify(answer), { level: 1 }).toString("base64").match(PIECE) ?? [];
    await this.notify(
      replyTo,
      pieces.map((piece, index) => `${id} ${pieces.length - 1 - index} ${piece}`),
    );
  }

  /** One statement is one transaction, whose notifications arrive together and in order. */
  private async notify(channel: string, payloads: string[]): Promise<void> {
    if (!this.session) throw new Error("The relay is not connected.");
    await sql`select pg_notify(${channel}, payload) from unnest(${payloads}::text[]) as payload`.execute(this.session);
  }
}
