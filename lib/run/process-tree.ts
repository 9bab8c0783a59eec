import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const POLL = 25;

interface Process {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** With the id, it tells a process from a later one that is given the same. */
  startedAt: number;
  /** A bit for each signal that it ignores. */
  ignored: number;
}

function readProcess(pid: string): Process[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The name comes first, in parentheses, and may hold anything.
    const [state, parent, group, session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) };
    return state === "Z" ? [] : [{ ...ids, startedAt: Number(rest[15]), ignored: Number(rest[26]) }];
  } catch {
    return [];
  }
}

function outputsOf(pid: number | "self", fds: number[] = [1, 2]): string[] {
  return fds.flatMap((fd) => {
    try {
      return [readlinkSync(`/proc/${pid}/fd/${fd}`)];
    } catch {
      return [];
    }
  });
}

/** The names by which `/proc` knows these pipes of ours. */
export function namesOfPipes(fds: number[]): string[] {
  return outputsOf("self", fds);
}

/** False if there was nobody to send it to. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/**
 * A process that leads a session, and all that it starts. Test harnesses give their servers a group or a session of
 * their own, and Linux lets those be found. Elsewhere the tree is the leader's process group.
 */
export class ProcessTree {
  private members = new Map<number, Process>();

  /** `pipes` are those that it was given to write to. */
  constructor(
    private readonly leader: number,
    private readonly pipes: string[],
  ) {}

  /** A daemon, which leaves both the session and the pipes, is found only if this is called while its parent lives. */
  survey(): void {
    if (process.platform !== "linux") return;
    const all = readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name))
      .flatMap(readProcess);
    const since = all.find(({ pid }) => pid === process.pid)?.startedAt ?? 0;
    const isKnown = ({ pid, session, startedAt }: Process): boolean =>
      session === this.leader ||
      this.members.get(pid)?.startedAt === startedAt ||
      (startedAt >= since && outputsOf(pid).some((name) => this.pipes.includes(name)));
    const members = new Map(all.filter(isKnown).map((member) => [member.pid, member]));
    // A map's iterator goes on to what is added meanwhile.
    for (const { pid } of members.values())
      for (const other of all) if (other.parent === pid || other.session === pid) members.set(other.pid, other);
    this.members = members;
  }

  /** Each gets it once, since many programs take a second signal as an order to skip their cleanup. */
  signal(signal: NodeJS.Signals): void {
    this.survey();
    send(-this.leader, signal);
    for (const { pid, group } of this.members.values()) if (group !== this.leader) send(pid, signal);
  }

  /** A shell starts what it puts in the background with SIGINT ignored, so Ctrl-C has told those nothing. */
  terminateThoseIgnoring(signal: NodeJS.Signals): void {
    this.survey();
    const bit = 1 << (constants.signals[signal] - 1);
    for (const { pid, ignored } of this.members.values()) if (ignored & bit) send(pid, "SIGTERM");
  }

  /** Kills what is left after this long. */
  async end(patience: number): Promise<void> {
    const deadline = Date.now() + patience;
    while (this.isAlive() && Date.now() < deadline) await sleep(POLL);
    if (this.isAlive()) this.signal("SIGKILL");
  }

  private isAlive(): boolean {
    this.survey();
    return process.platform === "linux" ? this.members.size > 0 : send(-this.leader, 0);
  }
}
