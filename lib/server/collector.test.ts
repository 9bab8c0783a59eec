import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/retrace";
import { Collector } from "./collector";
import { Problems } from "./problems";

const CRASHES_ON_REQUEST = `
import { parentPort } from "node:worker_threads";
import { createBirpc } from "${import.meta.resolve("birpc")}";
const crash = () => {
  throw new Error("out of cheese at https://u:hunter2@x");
};
createBirpc(
  { loadDemo: () => new Promise(() => setImmediate(crash)), readEvents: () => "readEvents", stop() {} },
  { post: (message) => parentPort.postMessage(message), on: (receive) => parentPort.on("message", receive) },
);`;

test("a crashed collector is reported, fails its callers, and is started again", async () => {
  const script = join(temporaryFolder(), "thread.mjs");
  writeFileSync(script, CRASHES_ON_REQUEST);
  const printed = [];
  const collector = new Collector({}, { problems: new Problems((message) => printed.push(message)) }, script);

  await expect(collector.call("loadDemo")).rejects.toThrow("The collector is restarting");
  expect(printed).toEqual([expect.stringMatching(/crashed \(out of cheese(?!.*hunter2).*nothing stored is lost/)]);
  await expect.poll(() => collector.call("readEvents"), { timeout: 30_000 }).toBe("readEvents");
  await collector.stop();
});
