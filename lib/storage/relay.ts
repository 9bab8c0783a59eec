import { randomBytes } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { SECOND } from "@/lib/model/time";
import type { Channels } from "./schema";

const QUESTIONS = "retrace_questions";
/** A notification holds just under 8,000 bytes. */
const PIECE = /.{1,7500}/g;
const ANSWER_DEADLINE = 4 * SECOND;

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
  private lastId = 0;

  /** `answer` gives undefined for a question that is another process's to answer. */
  constructor(
    private readonly channels: Channels,
    private readonly answer: (question: Question) => Answer | undefined | Promise<Answer | undefined>,
  ) {
    // The asker's deadline covers whatever goes wrong here.
    channels.listen(QUESTIONS, (payload) => void this.reply(payload).catch(() => {}));
    channels.listen(this.inbox, (payload) => void this.receive(payload).catch(() => {}));
  }

  /** Undefined when nobody answers in time. */
  ask(question: Question): Promise<Answer | undefined> {
    const id = ++this.lastId;
    const asked: Asked<Question> = { replyTo: this.inbox, id, question };
    return new Promise<Answer | undefined>((resolve) => {
      this.waiting.set(id, { pieces: [], resolve });
      setTimeout(() => resolve(undefined), ANSWER_DEADLINE).unref();
      this.channels.notify(QUESTIONS, [JSON.stringify(asked)]).catch(() => resolve(undefined));
    }).finally(() => this.waiting.delete(id));
  }

  private async receive(payload: string): Promise<void> {
    const [id, left, piece = ""] = payload.split(" ");
    const asker = this.waiting.get(Number(id));
    asker?.pieces.push(piece);
    if (left === "0") asker?.resolve(JSON.parse(gunzipSync(Buffer.from(asker.pieces.join(""), "base64")).toString()));
  }

  private async reply(payload: string): Promise<void> {
    const { replyTo, id, question }: Asked<Question> = JSON.parse(payload);
    const answer = await this.answer(question);
    if (answer === undefined) return;
    const pieces = gzipSync(JSON.stringify(answer), { level: 1 }).toString("base64").match(PIECE) ?? [];
    await this.channels.notify(
      replyTo,
      pieces.map((piece, index) => `${id} ${pieces.length - 1 - index} ${piece}`),
    );
  }
}
