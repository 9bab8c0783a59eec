import { messageOf } from "@/lib/model/errors";
import type { Source } from "@/lib/model/inventory";
import { CONNECTION } from "@/lib/model/sight";
import { type Millis, SECOND } from "@/lib/model/time";
import { pause } from "./backoff";
import type { SourceIntake } from "./cap";
import type { Connection } from "./connection";
import { LIVENESS_PATH } from "./paths";
import { networkFailure, statusOf, timedOut } from "./request-error";

const BEAT = 2.5 * SECOND;
/** An answer is late after this many beats. */
const PATIENCE = 3;

type Verdict = Pick<Source, "state" | "sight" | "detail">;

const WELL: Verdict = { state: "streaming" };

/**
 * Reports the route to the API server as a source, until the abort. A route that drops traffic closes nothing, and looks
 * like a quiet cluster, so the server is asked at every beat. Questions overlap and none is given up early: that is how
 * silence shows within seconds, while a server that answers each one late is only behind.
 */
export async function takePulse(
  { transport, target }: Connection,
  intake: SourceIntake,
  signal: AbortSignal,
  beat: number = BEAT,
): Promise<void> {
  const slow = behind(`The API server at ${target.server} is slow to answer, so what is shown may be late.`);
  const silent = down(networkFailure(target, timedOut()));
  /** When each question was asked since the latest that has an outcome. */
  let unanswered: Millis[] = [];
  let reported = "";

  const report = (verdict: Verdict): void => {
    if (signal.aborted || JSON.stringify(verdict) === reported) return;
    reported = JSON.stringify(verdict);
    intake.reportSource({ id: CONNECTION, type: "cluster", name: "API server", ...verdict, gaps: [] });
  };
  const ask = async (askedAt: Millis): Promise<void> => {
    const verdict = await transport.stream(LIVENESS_PATH, { data() {} }, { signal }).then(() => WELL, verdictOn);
    const place = unanswered.indexOf(askedAt);
    if (place < 0) return;
    const overtakenAt = place >= 2 ? unanswered[0] : undefined;
    unanswered = unanswered.slice(place + 1);
    if (verdict.state !== "streaming") return report(transport.heardAt > askedAt + beat ? slow : verdict);
    // New connections work while older ones say nothing, as after a VPN has reconnected.
    if (overtakenAt !== undefined) transport.cutIfAllSilentSince(overtakenAt, askedAt);
    report(unanswered.length >= PATIENCE ? slow : verdict);
  };

  for (; !signal.aborted; await pause(beat, signal)) {
    const overdueSince = unanswered.at(-PATIENCE);
    if (overdueSince !== undefined) report(transport.heardAt > overdueSince ? slow : silent);
    const now = Date.now();
    unanswered.push(now);
    void ask(now);
  }
}

/** Any other refusal, such as a gateway's 403 or 404 for this one path, still shows that the route is open. */
function verdictOn(error: unknown): Verdict {
  const status = statusOf(error);
  if (status === undefined || status === 401 || status > 500) return down(error);
  if (status === 500) return behind("The API server fails its own health check, so what is shown may be late.");
  return status === 429 ? behind(messageOf(error)) : WELL;
}

function behind(detail: string): Verdict {
  return { state: "streaming", sight: "behind", detail };
}

function down(error: unknown): Verdict {
  return { state: "retrying", detail: messageOf(error) };
}
