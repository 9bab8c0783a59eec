import { afterEach, expect, test, vi } from "vitest";
import { remoteAnswers } from "./remote-answers";

afterEach(() => void vi.unstubAllGlobals());

async function blindSpotsOf(status) {
  const body = { incidents: [], sources: [], problems: [], clusters: [], viewer: null, ...status };
  vi.stubGlobal("fetch", async () => Response.json(body));
  return (await remoteAnswers("http://127.0.0.1:1", undefined).list({})).blindSpots;
}

test("an empty list is an all-clear only when everything is collected and visible", async () => {
  const detail = "Nothing has collected east for 2h.";
  expect(await blindSpotsOf({ clusters: [{ state: "streaming" }, { type: "files", state: "ended" }] })).toEqual([]);
  expect(await blindSpotsOf({ clusters: [{ state: "ended", detail }] })).toEqual([detail]);
  expect(await blindSpotsOf({ viewer: { name: "robot" } })).toEqual([expect.stringContaining("robot may not read")]);
});
