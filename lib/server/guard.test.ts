import { expect, it } from "vitest";
import { refusalOf } from "./guard";

const LAPTOP = { host: "127.0.0.1" };
const POD = { host: "0.0.0.0", publicUrl: "https://retrace.example.com" };

it.each([
  ["localhost:7420", true, true],
  ["retrace.example.com", false, true],
  ["10.0.4.9:7420", false, true],
  ["[fd00::1]:7420", false, true],
  ["retrace.tools.svc", false, true],
  ["retrace.tools.svc.cluster.local:80", false, true],
  ["retrace.svc.example.org", false, false],
  ["127.0.0.1.example.org", false, false],
])("answers to %s on a laptop: %s, in a pod: %s", (host, ...expected) => {
  expect([LAPTOP, POD].map((own) => refusalOf({ headers: { host } }, own) === undefined)).toEqual(expected);
});

it("takes the public origin behind a proxy that ends TLS, and no sibling of it", () => {
  const from = (origin) => refusalOf({ headers: { host: "retrace.example.com", origin } }, POD);
  expect(from(POD.publicUrl)).toBeUndefined();
  for (const origin of ["https://wiki.example.com", "null"]) expect(from(origin)).toContain("other sites");
});
