import { LOG_TAIL, type LogAddress } from "@/lib/model/cluster";
import type { TimedLine } from "@/lib/model/entry";
import { UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import { ResponseLineSplitter } from "../line-splitter";
import { logPath } from "../paths";
import type { Transport } from "../transport";
import { textOf, timeOf, toMillis } from "./timestamp";

/** The kubelet counts `limitBytes` from the first line, so an answer that reaches it lacks its end. */
const MAX_BYTES = 4 * 1024 * 1024;
const IDLE_TIMEOUT = 10 * SECOND;

/** The end of one run's log. Undefined where the runtime no longer has it. */
export async function readTail(transport: Transport, address: LogAddress): Promise<TimedLine[] | undefined> {
  const { container, previous, lines: tailLines = LOG_TAIL.lines } = address;
  const query = { container, previous, timestamps: true, tailLines, limitBytes: MAX_BYTES };
  const splitter = new ResponseLineSplitter(LOG_TAIL.lineLength);
  const received: string[] = [];
  let bytes = 0;
  const data = (chunk: Buffer): void => {
    bytes += chunk.length;
    if (bytes >= MAX_BYTES) throw new UserError(`The log's last ${tailLines} lines are longer than 4 MiB.`);
    for (const line of splitter.push(chunk)) received.push(line);
  };
  await transport.stream(logPath(address, query), { data }, { idleTimeout: IDLE_TIMEOUT });

  const lines = [...received, splitter.takeRemainder()].flatMap((raw) => {
    const time = timeOf(raw);
    return time === undefined ? [] : [{ text: textOf(raw), time: toMillis(time) }];
  });
  // The kubelet says that a log is gone with status 200, in a line that has no timestamp.
  return bytes > 0 && lines.length === 0 ? undefined : lines.slice(-tailLines);
}
