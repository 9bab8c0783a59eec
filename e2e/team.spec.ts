import { expect, test } from "@playwright/test";
import { denial, reconcilerError } from "./support/log-lines";
import { findPostgres, startPostgres } from "./support/postgres";
import { runRetrace, startRetrace, temporaryFolder } from "./support/retrace";
import { clientOf } from "./support/tenants";

const OIDC = ["--oidc-issuer-url", "https://sso.example.com", "--oidc-client-id", "retrace"];

test("a set-up that would be open, or could not work, stops with 2 and says what to do", async () => {
  const refusals: [flags: string[], advice: RegExp][] = [
    [["--host", "0.0.0.0"], /--oidc-issuer-url.*--trusted-proxy/s],
    [["--host", "0.0.0.0", ...OIDC], /needs --public-url/],
    [["--oidc-issuer-url", "http://sso.example.com"], /https:/],
    [[...OIDC, "--oidc-client-secret-file", "/nonexistent"], /cannot be read/],
    [[...OIDC, "--trusted-proxy", "127.0.0.1"], /Choose one/],
    [["--trusted-proxy", "proxy.example.com"], /IP address/],
    [["--trusted-proxy", "0.0.0.0/0"], /anyone/],
    [["--admin-user", "root"], /do nothing without/],
  ];
  for (const [flags, advice] of refusals) {
    const result = await runRetrace([...flags, "--no-open", "--port", "0", "--data-dir", temporaryFolder()]);
    expect(result, flags.join(" ")).toMatchObject({ status: 2, stderr: expect.stringMatching(advice) });
  }
});

test("copy moves a whole store into PostgreSQL, once, and only while nothing writes to it", async () => {
  const { path, skipReason } = findPostgres();
  test.skip(skipReason !== undefined, skipReason);
  const [postgres, laptop] = await Promise.all([startPostgres(path as string), startRetrace()]);
  const env = { RETRACE_DATABASE_URL: postgres.url };
  const copy = (dataDir = laptop.dataDir) => runRetrace(["copy", "--data-dir", dataDir], { env });
  const log = (prefix: string) =>
    Array.from({ length: 600 }, (_, index) =>
      reconcilerError(denial("create", "pods"), { name: `${prefix}-${index}` }),
    ).join("\n");
  try {
    const before = clientOf(laptop.url, {});
    const [id] = (await before.json("POST", "/imports", log("early"))).incidentIds;
    await before.json("POST", `/incidents/${id}/notes`, { text: "naïve ✓" });
    await before.json("PUT", `/incidents/${id}/mute`, {});
    const snapshot = await before.json("POST", `/incidents/${id}/snapshots`, {});
    const paths = [
      `/incidents/${id}`,
      `/incidents/${id}/failures?limit=1000`,
      `/incidents/${id}/resources?limit=1000`,
      `/snapshots/${snapshot.id}`,
    ];
    const answers = await Promise.all(paths.map(before.get));

    expect(await copy()).toMatchObject({ status: 2, stderr: expect.stringContaining("Another Retrace is using") });
    await laptop.stop();
    expect(await copy(temporaryFolder())).toMatchObject({ status: 2, stderr: expect.stringContaining("no store") });
    expect(await copy()).toMatchObject({ status: 0, stdout: expect.stringContaining("Incidents: 1.") });
    expect(await copy()).toMatchObject({ status: 2, stderr: expect.stringContaining("already holds data") });

    const server = await startRetrace([], { env });
    const after = clientOf(server.url, {});
    expect(await Promise.all(paths.map(after.get))).toEqual(answers);
    // New rows are numbered after the copied ones.
    await after.json("POST", "/imports", log("late"));
    expect((await after.get(`/incidents/${id}`)).count).toBe(1200);
    await server.stop();
  } finally {
    await postgres.stop();
  }
});
