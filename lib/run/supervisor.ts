/**
 * The entry of a small process between Retrace and the command. It passes the output on however busy Retrace is, and
 * ends the command's tree even when Retrace is killed.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "@/lib/model/command";
import { codeOf, messageOf } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import { Backlog } from "./backlog";
import { type OsPipe, openPipe } from "./os-pipe";
import { namesOfPipes, ProcessTree } from "./process-tree";
import type { FromSupervisor, ToSupervisor } from "./protocol";

const MAX_BACKLOG_BYTES = 128 * 1024 * 1024;
const BATCH_BYTES = 256 * 1024;
const SURVEY_EVERY = SECOND;
/** For what outlives the command to shut down. */
const PATIENCE = 10 * SECOND;

const backlog = new Backlog(MAX_BACKLOG_BYTES);
const state = { isAwaitingNext: false, hasEnded: false };
/** The signals that the whole tree has been sent. */
const sent = new Set<NodeJS.Signals>();

function tell(message: FromSupervisor): void {
  // With a callback, a closed channel is no exception.
  process.send?.(message, undefined, {}, () => {});
}

function offer(): void {
  if (state.isAwaitingNext) return;
  const output = backlog.take(BATCH_BYTES);
  state.isAwaitingNext = output.length > 0;
  if (output.length > 0) tell({ type: "output", output });
  else if (state.hasEnded) tell({ type: "drained" });
}

function passOn(reader: Socket, stream: Output["stream"]): void {
  reader.pipe(process[stream], { end: false });
  // As in `| head`: the command finds its pipe closed, as it would without us.
  process[stream].on("error", () => reader.destroy());
  reader.on("data", (bytes) => {
    backlog.add({ stream, time: Date.now(), bytes });
    offer();
  });
}

/** A daemon that got away may hold the pipe open for good. A reader that is only held up by ours is waited for. */
async function drained(reader: Socket): Promise<void> {
  const closed = reader.closed ? undefined : once(reader, "close");
  do await Promise.race([closed, sleep(SECOND, undefined, { ref: false })]);
  while (!reader.closed && (reader.isPaused() || reader.readableLength > 0));
  reader.destroy();
}

async function passedOn(pipes: OsPipe[]): Promise<void> {
  await Promise.all(pipes.map(({ reader }) => drained(reader)));
  await Promise.all([process.stdout, process.stderr].map((out) => new Promise((done) => out.write("", done))));
}

/** Where both go to one terminal or file, one pipe keeps their order. */
function outputsAreOne(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)];
  return out.dev === err.dev && out.ino === err.ino;
}

async function supervise([program = "", ...args]: string[]): Promise<void> {
  const stdout = openPipe();
  const stderr = outputsAreOne() ? stdout : openPipe();
  const pipes = [...new Set([stdout, stderr])];
  for (const pipe of pipes) passOn(pipe.reader, pipe === stdout ? "stdout" : "stderr");
  const child = spawn(program, args, { stdio: ["inherit", stdout.writer, stderr.writer], detached: true });
  const pipeNames = namesOfPipes(pipes.map(({ writer }) => writer));
  for (const { writer } of pipes) closeSync(writer);
  await once(child, "spawn");

  const tree = new ProcessTree(child.pid as number, pipeNames);
  const surveys = setInterval(() => tree.survey(), SURVEY_EVERY);
  const killing = new AbortController();
  const killed = once(killing.signal, "abort");
  const stop = (): Promise<void> => {
    if (!sent.has("SIGTERM")) {
      if (sent.has("SIGINT")) tree.terminateThoseIgnoring("SIGINT");
      else tree.signal("SIGTERM");
    }
    sent.add("SIGTERM");
    return tree.end(PATIENCE);
  };
  process.on("message", (message: ToSupervisor) => {
    if (message.type === "signal") {
      sent.add(message.signal);
      tree.signal(message.signal);
      if (message.signal === "SIGKILL") killing.abort();
    } else {
      state.isAwaitingNext = false;
      offer();
    }
  });
  // A service manager or a CI runner signals every process. Retrace gets it too, and decides.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  process.on("disconnect", stop);
  if (!process.connected) void stop();
  tell({ type: "started" });

  const [code, signal] = await once(child, "exit");
  await stop();
  clearInterval(surveys);
  // Whatever reads our output may have stopped reading.
  await Promise.race([passedOn(pipes), killed]);
  tell({ type: "exited", code, signal });
  backlog.end(Date.now());
  state.hasEnded = true;
  offer();
}

supervise(process.argv.slice(2)).catch((error) =>
  process.send?.({ type: "failed", code: codeOf(error), message: messageOf(error) }, () => process.exit(1)),
);
