import type { MessagePort, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { receiveError, type SentError, sendError } from "./thread-errors";

/** Offers `own` to the thread at the other end, and returns what that offers. A call waits for as long as it takes. */
export function connectThread<Theirs extends object, Own extends object>(
  port: MessagePort | Worker,
  own: Own,
): BirpcReturn<Theirs, Own> {
  return createBirpc<Theirs, Own>(own, {
    post: (message) => port.postMessage(message),
    on: (receive) => void port.on("message", receive),
    serialize: (message: { e?: unknown }) => (message.e ? { ...message, e: sendError(message.e) } : message),
    deserialize: (message: { e?: SentError }) => (message.e ? { ...message, e: receiveError(message.e) } : message),
    timeout: -1,
  });
}
