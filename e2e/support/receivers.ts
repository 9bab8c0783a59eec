import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** What it was answered with. */
  status: number;
}

export interface LocalReceiver {
  url: string;
  requests: Received[];
  /** Change it to stage an outage. */
  answer: { status: number; headers?: Record<string, string>; body?: string };
  stop(): Promise<void>;
}

/** An HTTP server on loopback that keeps what it is sent. */
export async function startReceiver(): Promise<LocalReceiver> {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const { status, headers, body: answer } = receiver.answer;
    receiver.requests.push({ path: request.url ?? "", headers: request.headers, body, status });
    response.writeHead(status, headers).end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const receiver: LocalReceiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    answer: { status: 200 },
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return receiver;
}

export interface Alert {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  endsAt: string;
  generatorURL: string;
}

export interface Alertmanager {
  url: string;
  firing(): Promise<Alert[]>;
  stop(): Promise<void>;
}

/** A real Alertmanager on loopback, with clustering off, that routes alerts nowhere. */
export async function startAlertmanager(program: string): Promise<Alertmanager> {
  const folder = mkdtempSync(join(tmpdir(), "retrace-alertmanager-"));
  const config = join(folder, "config.yaml");
  writeFileSync(config, JSON.stringify({ route: { receiver: "nobody" }, receivers: [{ name: "nobody" }] }));
  const flags = [
    `--config.file=${config}`,
    `--storage.path=${folder}`,
    "--web.listen-address=127.0.0.1:0",
    "--cluster.listen-address=",
  ];
  const child = spawn(program, flags, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const url = await new Promise<string>((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (chunk) => {
      log += chunk;
      const address = /Listening on.*address=(127\.0\.0\.1:[1-9]\d*)\s/.exec(log)?.[1];
      if (address) resolve(`http://${address}`);
    });
    exited.then(() => reject(new Error(`Alertmanager stopped:\n${log}`)), reject);
  });
  return {
    url,
    firing: async () => (await fetch(`${url}/api/v2/alerts`)).json(),
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
