import { LRUCache } from "lru-cache";
import { SECOND } from "@/lib/model/time";

/** An answer in use is renewed in the background, so pages seldom wait; none is used once it has expired. */
const AGE = { renew: 15 * SECOND, expire: 30 * SECOND };

interface Kept<Value> {
  answer: Promise<Value | undefined>;
  renewing?: boolean;
}

/** Remembers a cluster's answers briefly. Undefined means that there was none, which is never remembered. */
export class Answers<Value> {
  private readonly kept: LRUCache<string, Kept<Value>>;

  constructor(capacity: number) {
    // With `max`, room for all of it would be set aside at once, for every cluster.
    const bound = { maxSize: capacity, sizeCalculation: (): number => 1 };
    this.kept = new LRUCache({ ...bound, ttl: AGE.expire, ttlResolution: 0, perf: performance });
  }

  get(key: string, ask: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const kept = this.kept.get(key);
    if (!kept) {
      const answer = ask();
      this.kept.set(key, { answer });
      void answer.then((value) => value === undefined && this.kept.delete(key));
      return answer;
    }
    if (!kept.renewing && this.kept.getRemainingTTL(key) <= AGE.expire - AGE.renew) {
      kept.renewing = true;
      const [start, answer] = [performance.now(), ask()];
      void answer.then((value) => value === undefined || this.kept.set(key, { answer }, { start }));
    }
    return kept.answer;
  }
}
