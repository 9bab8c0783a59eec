import { afterEach, expect, it, vi } from "vitest";
import { HOUR } from "@/lib/model/time";
import { openAndMigrate } from "@/lib/storage/open";
import { Sessions } from "./sessions";

const identity = { name: "alice", groups: [] };

async function signIn(refreshToken, renew) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { sql } = await openAndMigrate({ file: ":memory:" });
  const provider = { renew: vi.fn(renew), revoke: vi.fn() };
  const sessions = new Sessions(sql, provider, 12 * HOUR);
  const cookie = await sessions.open({ identity, subject: "1", refreshToken, renewAt: Date.now() + HOUR });
  const after = (hours) => {
    vi.setSystemTime(Date.now() + hours * HOUR);
    return sessions.identify(cookie);
  };
  return { sql, provider, sessions, cookie, after };
}

afterEach(() => void vi.useRealTimers());

it("lasts its lifetime where the provider offers no refresh", async () => {
  const { after } = await signIn(undefined);
  expect([await after(11), await after(1)]).toEqual([identity, undefined]);
});

it("outlasts an outage of the provider, and tries again later", async () => {
  const { after, provider } = await signIn("refresh", () => Promise.reject(new Error("unreachable")));
  expect([await after(2), await after(0), await after(1)]).toEqual([identity, identity, identity]);
  expect(provider.renew).toHaveBeenCalledTimes(2);
});

it("stores nothing that can be used without the cookie, and revokes the refresh token at sign-out", async () => {
  const { sql, sessions, cookie, provider } = await signIn("refresh-token");
  const [row] = await sql.selectFrom("sessions").selectAll().execute();
  const decoded = row.body.split(".").map((part) => Buffer.from(part, "base64url").toString());
  for (const secret of [cookie, "refresh-token", "alice"]) expect(JSON.stringify([row, decoded])).not.toContain(secret);
  expect(await sessions.identify(row.id)).toBeUndefined();
  await sessions.close(cookie);
  expect(provider.revoke).toHaveBeenCalledWith("refresh-token");
  expect(await sessions.identify(cookie)).toBeUndefined();
});
