import { afterEach, expect, test, vi } from "vitest";
import { remoteAnswers } from "./remote-answers";

afterEach(() => void vi.unstubAllGlobals());

async function sightOf(status) {
  const body = { incidents: [], problems: [], clusters: [], viewer: null, ...status };
  vi.stubGlobal("fetch", async () => Response.json(body));
  const { sight, blindSpots } = await remoteAnswers({ url: "http://127.0.0.1:1" }).list({});
  return [sight, ...blindSpots];
}

test("an empty list is an all-clear only when everything is collected and visible", async () => {
  const west = { name: "west", sight: "reading", blindSpots: [] };
  const east = { name: "east", sight: "not-reading", blindSpots: ["It is down."] };
  expect(await sightOf({ clusters: [west, { sight: null, blindSpots: [] }] })).toEqual(["reading"]);
  expect(await sightOf({ clusters: [west, east] })).toEqual(["not-reading", "east: It is down."]);
  expect(await sightOf({ viewer: { name: "robot" } })).toContainEqual(expect.stringContaining("robot may not read"));
});

test.each([
  [undefined, "Zürich"],
  ["abc", null],
])("with the token %s, --cluster narrows the list by the filter %s", async (token, filter) => {
  const fetch = vi.fn(async () => Response.json({ incidents: [], problems: [], clusters: [] }));
  vi.stubGlobal("fetch", fetch);
  await remoteAnswers({ url: "http://127.0.0.1:1", token, cluster: "Zürich" }).list({});
  const [[url, { headers }]] = fetch.mock.calls;
  expect(url.searchParams.get("cluster")).toBe(filter);
  expect(Buffer.from(headers["retrace-cluster"], "latin1").toString()).toBe("Zürich");
});
