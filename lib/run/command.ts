import { fork } from "node:child_process";
import { constants } from "node:os";
import type { Output } from "@/lib/model/command";
import { UserError } from "@/lib/model/errors";
import type { FromSupervisor, ToSupervisor } from "./protocol";

export interface Exit {
  /** As a shell gives it: 128 and the signal's number, for a command that a signal ended. */
  status: number;
  signal: NodeJS.Signals | null;
}

export interface RunningCommand {
  /** To the command and all that it started. */
  signal(signal: NodeJS.Signals): Promise<void>;
  exited: Promise<Exit>;
  /** All of its output has been through `read`. */
  drained: Promise<void>;
}

/** `status` is what a shell would exit with. */
export class StartError extends UserError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Options {
  /** The path of the supervisor's script. */
  supervisor: string;
  env: NodeJS.ProcessEnv;
  /** The command never waits for this. It must not reject. */
  read(output: Output[]): Promise<void>;
}

function startError(program: string, { code, message }: { code: string | undefined; message: string }): StartError {
  if (code === "ENOENT" && !message.includes("mkdtemp") && !message.includes("mkfifo")) {
    const hint = /[\s=]/.test(program) ? " For a shell's syntax, run `sh -c '…'`." : "";
    return new StartError(
      `Cannot run ${program}: there is no such ${program.includes("/") ? "file" : "command on the PATH"}.${hint}`,
      127,
    );
  }
  return new StartError(`Cannot run ${program}: ${code === "EACCES" ? "it is not executable" : message}.`, 126);
}

/** Starts a command on our own standard input and outputs. Rejects with a `StartError`. */
export function startCommand(words: string[], { supervisor, env, read }: Options): Promise<RunningCommand> {
  // In a session of its own, so that a signal from the terminal reaches the command once, through us.
  const child = fork(supervisor, words, { env, execArgv: [], detached: true, serialization: "advanced" });
  const tell = (message: ToSupervisor): Promise<void> => new Promise((sent) => child.send(message, () => sent()));
  const gone = new Promise<Exit>((resolve) => child.on("close", (code, signal) => resolve(exitOf(code, signal))));
  return new Promise((resolve, reject) => {
    let onExit: (exit: Exit) => void;
    const exited = Promise.race([gone, new Promise<Exit>((settle) => (onExit = settle))]);
    const drained = gone.then(() => {});
    child.on("error", reject);
    void gone.then(() => reject(new StartError(`Cannot run ${words[0]}: its supervisor ended.`, 126)));
    child.on("message", (message: FromSupervisor) => {
      if (message.type === "started")
        resolve({ signal: (signal) => tell({ type: "signal", signal }), exited, drained });
      else if (message.type === "failed") reject(startError(words[0] ?? "", message));
      else if (message.type === "output") void read(message.output).then(() => tell({ type: "next" }));
      else if (message.type === "exited") onExit(exitOf(message.code, message.signal));
      else child.kill("SIGKILL");
    });
  });
}

function exitOf(code: number | null, signal: NodeJS.Signals | null): Exit {
  return { status: signal ? 128 + constants.signals[signal] : (code ?? 1), signal };
}
