import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { findProgram, libraryPath, type Program } from "./programs";

const NOBODY = 65534;

export interface Postgres {
  /** Of the database `postgres`. */
  url: string;
  /** The address of a new, empty database. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

export function findPostgres(): Program {
  return findProgram("initdb");
}

/** A throwaway server on loopback. `initdb` is the path that `findPostgres` gives. */
export async function startPostgres(initdb: string): Promise<Postgres> {
  const data = mkdtempSync(join(tmpdir(), "retrace-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(data, NOBODY, NOBODY);
  const options = { ...user, cwd: data, env: { LC_ALL: "C", LD_LIBRARY_PATH: libraryPath("initdb") } };
  await promisify(execFile)(
    initdb,
    ["-D", data, "-U", "retrace", "--auth=trust", "--encoding=UTF8", "--no-sync"],
    options,
  );

  const port = await freePort();
  const flags = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
  const server = spawn(join(dirname(initdb), "postgres"), flags, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("ready to accept connections")) resolve();
    });
    exited.then(() => reject(new Error(`PostgreSQL stopped:\n${log}`)), reject);
  });

  const urlOf = (database: string): string => `postgres://retrace@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    url: urlOf("postgres"),
    async createDatabase() {
      const name = `test_${++databases}`;
      const client = new pg.Client(urlOf("postgres"));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    async stop() {
      server.kill("SIGQUIT");
      await exited;
      rmSync(data, { recursive: true });
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
