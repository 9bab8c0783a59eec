import type { Output } from "@/lib/model/command";

export type ToSupervisor =
  | { type: "signal"; signal: NodeJS.Signals }
  /** The last output has been read, and the next may come. */
  | { type: "next" };

export type FromSupervisor =
  | { type: "started" }
  | { type: "failed"; code: string | undefined; message: string }
  | { type: "output"; output: Output[] }
  /** The command and all that it started have ended. Some of its output may still wait. */
  | { type: "exited"; code: number | null; signal: NodeJS.Signals | null }
  | { type: "drained" };
