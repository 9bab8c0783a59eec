import { expect, it } from "vitest";
import { ownEpisodes } from "./object-history";
import { visibleMarks } from "./viewer-store";

const minutes = (count) => count * 60_000;
const marks = ["opened", "recovered", "regressed", "recovered", "regressed", "recovered"].map((type, index) => ({
  type,
  time: minutes(10 * (index + 1)),
}));

it.each([
  ["failed in every episode", 0, [10, 30, 50], [10, 20, 30, 40, 50, 60]],
  ["was made after the first recovery", 29, [30, 50], [40, 50, 60]],
  ["joined the first episode late, and never failed again", 0, [15], [20]],
  ["sat out the second episode", 0, [10, 55], [10, 20, 50, 60]],
])("an object that %s has its own part of a shared incident's history", (_, createdAt, failedAt, expected) => {
  const failures = failedAt.map((minute) => [minutes(minute), minutes(minute), 1]);
  expect(ownEpisodes(marks, failures, minutes(createdAt)).map(({ time }) => time)).toEqual(expected.map(minutes));
});

it("shows the keys of an edited ConfigMap only to someone who may read ConfigMaps there", async () => {
  const object = { kind: "Deployment", namespace: "shop", name: "web" };
  const marks = ["spec", "config"].map((type) => ({ type, object }));
  const access = { canRead: async (_, { kind }) => kind !== "ConfigMap" };
  expect(await visibleMarks({ access }, "lab", marks)).toEqual([marks[0]]);
});
