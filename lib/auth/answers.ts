import { BoundedMap } from "@/lib/model/bounded-map";
import { type Millis, SECOND } from "@/lib/model/time";

/** An answer in use is renewed in the background, so pages seldom wait; none is used once it has expired. */
const AGE = { renew: 15 * SECOND, expire: 30 * SECOND };

interface Kept<Value> {
  askedAt: Millis;
  answer: Promise<Value | undefined>;
  renewing?: boolean;
}

/** Remembers a cluster's answers briefly. Undefined means that there was none, which is never remembered. */
export class Answers<Value> {
  private readonly kept: BoundedMap<string, Kept<Value>>;

  constructor(capacity: number) {
    this.kept = new BoundedMap(capacity);
  }

  get(key: string, ask: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const kept = this.kept.get(key);
    const askedAt = performance.now();
    if (!kept || askedAt - kept.askedAt >= AGE.expire) {
      const fresh: Kept<Value> = { askedAt, answer: ask() };
      this.kept.set(key, fresh);
      void fresh.answer.then((value) => {
        if (value === undefined) fresh.askedAt = Number.NEGATIVE_INFINITY;
      });
      return fresh.answer;
    }
    if (askedAt - kept.askedAt >= AGE.renew && !kept.renewing) {
      kept.renewing = true;
      const answer = ask();
      void answer.then((value) => value === undefined || this.kept.set(key, { askedAt, answer }));
    }
    return kept.answer;
  }
}
