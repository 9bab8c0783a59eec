import { expect, it } from "vitest";
import { blindSpotsOf } from "./blind-spots";

const refused = (name) => ({ type: "watch", name, state: "forbidden", detail: `No ${name} in shop.` });

it("names refused kinds once, in one sentence, after other troubles", () => {
  const log = { type: "log", name: "operator", state: "forbidden", detail: "No log." };
  const sources = [refused("roles"), refused("roles (changes)"), refused("leases"), log, { state: "streaming" }];
  expect(blindSpotsOf(sources)).toEqual([
    "The log of operator: No log.",
    "Not allowed to list leases, roles; grant list and watch on them.",
  ]);
});

it("keeps the whole sentence of a single refusal", () => {
  expect(blindSpotsOf([refused("leases")])).toEqual(["No leases in shop."]);
});
