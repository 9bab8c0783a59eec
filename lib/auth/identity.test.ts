import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitGroups } from "./group-list";
import { identityFromClaims } from "./identity";
import { safeNext } from "./method";
import { createProxyReader } from "./proxy";

describe("identityFromClaims", () => {
  const config = {
    issuerUrl: "https://sso.example.com",
    usernameClaim: "sub",
    groupsClaim: "groups",
    groupsPrefix: "",
  };
  const read = (claims, changes = {}) => identityFromClaims(claims, { ...config, ...changes });

  it.each([
    [{}, "https://sso.example.com#42"],
    [{ usernamePrefix: "-" }, "42"],
    [{ usernamePrefix: "sso:" }, "sso:42"],
    [{ usernameClaim: "email" }, "a@example.com"],
    [{ usernameClaim: "email", usernamePrefix: "sso:" }, "sso:a@example.com"],
  ])("prefixes the name as the API server does with %j", (changes, name) => {
    expect(read({ sub: "42", email: "a@example.com" }, changes).name).toBe(name);
  });

  it("takes one group or many, and no reserved one", () => {
    expect(read({ sub: "1", groups: "ops" }, { groupsPrefix: "sso:" }).groups).toEqual([
      "sso:ops",
      "system:authenticated",
    ]);
    expect(read({ sub: "1", groups: ["system:masters", "ops"] }).groups).toEqual(["ops", "system:authenticated"]);
    expect(read({ sub: "1", groups: ["ops"] }, { groupsClaim: undefined }).groups).toEqual(["system:authenticated"]);
  });

  it.each([
    [{}, {}, 'no "sub" claim'],
    [{ sub: "1", groups: [{ id: 1 }] }, {}, "not a list of names"],
    [{ email: "a@example.com", email_verified: false }, { usernameClaim: "email" }, "not verified"],
    [{ email: "a@example.com", email_verified: "true" }, { usernameClaim: "email" }, "not verified"],
    [{ sub: "system:kube-scheduler" }, { usernamePrefix: "-" }, "reserved"],
  ])("refuses %j", (claims, changes, reason) => {
    expect(() => read(claims, changes)).toThrow(reason);
  });
});

describe("a trusted proxy", () => {
  const config = { peers: ["10.0.4.0/24", "fd00::1"], usernameHeader: "X-User", usernamePrefix: "", groupsPrefix: "" };
  const read = (remoteAddress, headersDistinct) =>
    createProxyReader(config)({ socket: { remoteAddress }, headersDistinct });

  it("is known by its address, in either family", () => {
    const peers = ["10.0.4.9", "::ffff:10.0.4.9", "fd00::1", "10.0.5.9", "fd00::2", undefined];
    expect(peers.map((peer) => read(peer, { "x-user": ["a"] })?.name)).toEqual([
      "a",
      "a",
      "a",
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("gives one name, in UTF-8, and groups only in a header that was named", () => {
    const headers = { "x-user": [Buffer.from("zoë").toString("latin1")], "x-forwarded-groups": ["admins"] };
    expect(read("10.0.4.9", headers)).toEqual({ name: "zoë", groups: ["system:authenticated"] });
    expect(() => read("10.0.4.9", { "x-user": ["root", "a"] })).toThrow("came twice");
  });
});

describe("a header of groups", () => {
  const GROUPS = [
    "ops",
    "team=a",
    "acme:Site Reliability",
    "CN=Ops,OU=Groups,DC=corp,DC=example",
    "CN=Domain Admins, CN=Users, DC=corp, DC=example",
    "cn=admins,cn=groups,cn=accounts,dc=example",
    "cn=Sales\\, admins,ou=groups,o=Acme,c=US",
    "ou=people,dc=example",
  ];

  it("gives back any groups that were joined by commas, LDAP names among them", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...GROUPS)), fc.constantFrom(",", ", "), (groups, comma) => {
        expect(splitGroups(groups.join(comma))).toEqual(groups);
      }),
      { seed: 1 },
    );
  });
});

describe("safeNext", () => {
  it("keeps a page with its query, and does not lead back into sign-in", () => {
    expect(["/incidents/1?from=1h", "/auth/login", undefined].map(safeNext)).toEqual([
      "/incidents/1?from=1h",
      "/",
      "/",
    ]);
  });

  it("never leaves the site", () => {
    const parts = fc.array(
      fc.constantFrom("/", "\\", ".", "..", "\t", "\n", "@", "%2f", "https:", "example.com", "?", "#"),
    );
    const own = "https://retrace.example.org";
    fc.assert(
      fc.property(parts, (chosen) => new URL(safeNext(`/${chosen.join("")}`), own).origin === own),
      { numRuns: 3000 },
    );
  });
});
