import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL = 25;

interface Process {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** With the id, it tells a process from a later one that is given the same. */
  startedAt: string;
}

function readProcess(pid: string): Process[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The name comes first, in parentheses, and may hold anything.
    const [state, parent, group, session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) };
    return state === "Z" ? [] : [{ ...ids, startedAt: rest[15] ?? "" }];
  } catch {
    return [];
  }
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

  constructor(private readonly leader: number) {}

  /** Whoever leaves the session is known only by its parent, so this has to be called while that lives. */
  survey(): void {
    if (process.platform !== "linux") return;
    const all = readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name))
      .flatMap(readProcess);
    const isKnown = ({ pid, session, startedAt }: Process): boolean =>
      session === this.leader || this.members.get(pid)?.startedAt === startedAt;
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
