import { MINUTE, SECOND } from "@/lib/model/time";
import { jittered, pause } from "../backoff";
import type { LogApi } from "./log-api";
import type { LogResponse } from "./log-response";
import type { Micros } from "./timestamp";

const FIRST_SILENCE = 4 * SECOND;
const LONGEST_SILENCE = 2 * MINUTE;
/** A line that the probe saw may still be on its way. */
const DELIVERY = 1.5 * SECOND;
/** A log that has grown by this much is busy again, and may soon rotate. */
const BUSY_BYTES = 64 * 1024;

/**
 * A followed log can go silent with its connection open: at a rotation, or on a half-open socket. Only asking
 * for the last line tells that from a quiet container, which is then asked less and less often.
 */
export class StallProbe {
  /** The last part of a long line has a later time than the line, and must not look like a stall for ever. */
  private blamed?: Micros;

  constructor(
    private readonly api: LogApi,
    private readonly log: { newest(): Micros; foundEmpty(): void },
  ) {}

  /** Drops the response if it stalls. */
  async guard(response: LogResponse, signal: AbortSignal): Promise<void> {
    let silence = FIRST_SILENCE;
    let probedAtBytes = 0;
    let bytes = response.receivedBytes;
    let silentFor = 0;
    while (!signal.aborted) {
      await pause(jittered(FIRST_SILENCE), signal);
      silentFor = response.receivedBytes === bytes ? silentFor + FIRST_SILENCE : 0;
      bytes = response.receivedBytes;
      if (bytes - probedAtBytes > BUSY_BYTES) silence = FIRST_SILENCE;
      if (silentFor < silence || signal.aborted) continue;
      silentFor = 0;
      probedAtBytes = bytes;
      // A failed probe proves nothing: an API server that is shutting down refuses requests while its streams still flow.
      const probedAt = Date.now();
      if (await this.isStalled(response, signal).catch(() => false)) {
        response.drop();
        this.api.reportStall(probedAt);
        return;
      }
      silence = Math.min(silence * 4, LONGEST_SILENCE);
    }
  }

  private async isStalled(response: LogResponse, signal: AbortSignal): Promise<boolean> {
    const bytes = response.receivedBytes;
    const last = await this.api.lastLineTime();
    if (last === undefined && bytes === 0 && !signal.aborted) this.log.foundEmpty();
    if (last === undefined || last <= this.log.newest() || last === this.blamed) return false;
    await pause(DELIVERY, signal);
    if (response.receivedBytes > bytes) return false;
    this.blamed = last;
    return true;
  }
}
