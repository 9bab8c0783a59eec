import { setTimeout as sleep } from "node:timers/promises";
import { proofOf } from "@/lib/diagnosis/proof";
import { isLoggedBy, type Output, type OutputTotals, type Run } from "@/lib/model/command";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry } from "@/lib/model/entry";
import { UserError } from "@/lib/model/errors";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Millis, SECOND } from "@/lib/model/time";
import type { ClusterIntake } from "@/lib/pipeline/cluster-intake";
import { CommandLog } from "./command-log";
import { RestartProof } from "./restart-proof";

const POLL = 20;
/** Without a session for this long, storage is failing, and output is let go. */
const PATIENCE = 5 * SECOND;

interface Session {
  intake: ClusterIntake;
  log: CommandLog;
  proof: RestartProof;
  hasCluster: boolean;
}

/** A command's part in the sessions of a collector: its output, and what a restart of it proves. */
export class CommandCollector {
  /** The session clears it once it has stored all that came before it was set. */
  wantsCommit = false;
  /** Oldest first. */
  earlierStarts: Millis[] = [];
  private readonly totals: OutputTotals = { lines: 0, binaryLines: 0, skippedLines: 0 };
  private session: Session | undefined;
  private lostAt: Millis | undefined;
  private wasInterrupted = false;

  constructor(
    readonly run: Run,
    private readonly onFailure: (entry: Entry, finding: Finding) => void,
  ) {}

  join(intake: ClusterIntake, hasCluster: boolean): void {
    const proof = new RestartProof(this.run, intake.ledger.records(), this.earlierStarts);
    const log = new CommandLog(this.run, intake, this.totals, (lines) => proof.read(lines));
    if (this.lostAt) log.markGap({ from: this.lostAt, to: Date.now(), reason: "The output could not be stored" });
    this.lostAt = undefined;
    this.session = { intake, log, proof, hasCluster };
  }

  /** What the session had not committed is lost with it. */
  leave(): void {
    this.session = undefined;
    this.lostAt ??= Date.now();
    this.wasInterrupted = true;
  }

  /** Resolves when more may come. */
  async read(output: Output[]): Promise<void> {
    const { log } = await this.ready();
    for (const piece of output) log.read(piece);
  }

  /** Resolves when all of it is stored. */
  async end(): Promise<OutputTotals & { wasInterrupted: boolean }> {
    const session = await this.ready();
    session.log.end();
    session.intake.finish();
    this.wantsCommit = true;
    while (this.wantsCommit && this.session === session) await sleep(POLL);
    return { ...this.totals, wasInterrupted: this.wasInterrupted };
  }

  noteFailure(entry: Entry, finding: Finding): void {
    if ((entry.time ?? 0) < this.run.startedAt - SECOND) return;
    this.session?.proof.noteFailure(entry, finding);
    this.onFailure(entry, finding);
  }

  tick(): void {
    this.session?.log.tick();
    // Where there are checks, each round is judged as it ends.
    if (!this.session || this.session.hasCluster) return;
    const { proof, log, intake } = this.session;
    for (const record of proof.carriedOver) {
      const diagnosis = proof.judge(record, undefined, Date.now(), log.heardUntil());
      if (diagnosis) intake.ledger.applyDiagnosis(record.id, diagnosis);
    }
  }

  judge(record: IncidentRecord, checked: Diagnosis): Diagnosis {
    // A 404 is given time because the object may have been deleted in mid-attempt. One that is still there was not.
    if (record.cause === "not-found-on-update" && isLoggedBy(this.run, record) && checked.verdict !== "recovered")
      record.persistent ||= Boolean(proofOf({ ...record, diagnosis: checked }).found?.length);
    return this.session?.proof.judge(record, checked, Date.now(), this.session.log.heardUntil()) ?? checked;
  }

  private async ready(): Promise<Session> {
    while (!this.session || this.session.intake.saturated) {
      if (this.lostAt && Date.now() - this.lostAt > PATIENCE) throw new UserError("The output cannot be stored.");
      await sleep(POLL);
    }
    return this.session;
  }
}
