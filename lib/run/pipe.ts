import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { HEAD_BYTES } from "@/lib/files/bytes";
import { containerOf } from "@/lib/files/sniff";
import { SECOND } from "@/lib/model/time";

/** A pipe that ends within this much of its first byte held a file. */
const OPENING = { time: SECOND, bytes: 128 * 1024 * 1024 };
const STEP = 50;
/** The first line of what kubectl, Helm and log stores print as one document: JSON, YAML, `describe`, a table. */
const DOCUMENT =
  /^\s*(?:[{[]\s*\n|\[\s*\{|\{\s*"(?:apiVersion|kind|items|status|hits|took|events)"|---|(?:- )?(?:apiVersion|kind|items|Name):|(?:NAME|NAMESPACE|LAST SEEN) {2}|"?[\w@.]+"?,"?[\w@.]+"?[,\r\n])/;

function isDocument(head: Buffer): boolean {
  const isUtf16 = /^(?:fffe|feff)/.test(head.toString("hex", 0, 2));
  return isUtf16 || containerOf(head) !== undefined || DOCUMENT.test(head.toString().replace(/^\ufeff/, ""));
}

/** On a starved machine a single timer would be due before anything had been read. */
async function waitInSteps(time: number): Promise<void> {
  for (let waited = 0; waited < time; waited += STEP) await sleep(STEP, undefined, { ref: false });
}

/** Tells a log that is still being written from a file that is only passed through a pipe. `stream` has all its bytes. */
export async function sniffPipe(pipe: Readable): Promise<{ isLive: boolean; stream: Readable }> {
  const source: AsyncIterator<Buffer> = pipe[Symbol.asyncIterator]();
  let next = source.next();
  await next;
  const opening: Buffer[] = [];
  const timeUp = waitInSteps(OPENING.time);
  let hasEnded = false;
  let size = 0;
  for (; size < OPENING.bytes; next = source.next()) {
    const result = await Promise.race([timeUp, next]);
    hasEnded = result?.done === true;
    if (!result || result.done) break;
    opening.push(result.value);
    size += result.value.length;
  }
  const head = Buffer.concat(opening, Math.min(size, HEAD_BYTES));
  async function* all(): AsyncIterable<Buffer> {
    for (let chunk = opening.shift(); chunk; chunk = opening.shift()) yield chunk;
    for (let result = await next; !result.done; result = await source.next()) yield result.value;
  }
  return { isLive: !hasEnded && !isDocument(head), stream: Readable.from(all()) };
}
