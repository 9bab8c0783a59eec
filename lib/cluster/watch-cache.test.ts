import { expect, test } from "vitest";
import { builtInResource } from "@/lib/kube/kinds";
import { WatchCache } from "./watch-cache";

const resource = builtInResource("Pod");
const web = { resource, namespace: "shop", name: "web" };
const WATCH = {};

function start() {
  const server = { heardAt: Number.POSITIVE_INFINITY };
  const cache = new WatchCache(server);
  cache.setWatching({ resource, namespace: "shop" }, WATCH, true);
  let asked = 0;
  return {
    cache,
    server,
    read: (subject = web, selection = {}) => cache.read(subject, selection, async () => ++asked),
  };
}

test("a change outdates its object and the lists that hold it, and no other", async () => {
  const { cache, read } = start();
  const readAll = async () => [
    await read(),
    await read({ ...web, name: "db" }),
    await read({ resource, namespace: "shop" }),
  ];
  expect([await readAll(), await readAll()]).toEqual([
    [1, 2, 3],
    [1, 2, 3],
  ]);
  cache.noteChange(web);
  expect(await readAll()).toEqual([4, 2, 5]);
});

test("what no watch covers is always asked for", async () => {
  const { read } = start();
  const uncovered = [{ ...web, namespace: "other" }, { resource }, { ...web, resource: builtInResource("Lease") }];
  for (const subject of uncovered) expect(await read(subject)).not.toBe(await read(subject));
});

test("an answer that a change overtook is not kept", async () => {
  const { cache, read } = start();
  await cache.read(web, {}, async () => cache.noteChange(web));
  expect(await read()).toBe(1);
});

test("nothing is kept across a broken watch, or trusted while the server is silent", async () => {
  const { cache, server, read } = start();
  await read();
  for (const isWatching of [false, true]) cache.setWatching({ resource, namespace: "shop" }, WATCH, isWatching);
  expect([await read(), await read()]).toEqual([2, 2]);
  server.heardAt = 0;
  expect(await read()).toBe(3);
});

test("a refusal is not kept", async () => {
  const { cache, read } = start();
  await expect(cache.read(web, {}, () => Promise.reject(new Error("429")))).rejects.toThrow("429");
  expect(await read()).toBe(1);
});
