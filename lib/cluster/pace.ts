import type { IncomingMessage } from "node:http";

const REST = 40;
/** A socket that gave this much at once has a backlog, and gets no rest. */
const BACKLOG_BYTES = 1024 * 1024;

/**
 * The kubelet flushes every few lines, and waking for each costs more than reading them. So the socket rests
 * for a moment after each read, while the kernel's buffer gathers the next batch.
 */
export function pace(response: IncomingMessage): void {
  const { socket } = response;
  let bytes = 0;
  const rest = (): void => {
    if (bytes < BACKLOG_BYTES && !response.complete) {
      socket.pause();
      setTimeout(wake, REST);
    } else bytes = 0;
  };
  const wake = (): void => {
    bytes = 0;
    socket.resume();
  };
  response.on("data", (chunk: Buffer) => {
    if (bytes === 0) setImmediate(rest);
    bytes += chunk.length;
  });
}
