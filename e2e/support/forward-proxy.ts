import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, createServer as createTcpServer, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";

export interface ForwardProxy {
  url: string;
  /** The `host:port` of each request, after `CONNECT` for a tunnel. */
  asked: string[];
  close(): void;
}

/** Both proxies take every name for loopback, so a test can use names that resolve only behind them. */
function tunnel(client: Duplex, port: number, greeting: string | Buffer): void {
  const upstream = connect(port, "127.0.0.1", () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  upstream.on("error", () => client.destroy());
  client.on("close", () => upstream.destroy());
}

async function listen(server: Server, prefix: string, asked: string[]): Promise<ForwardProxy> {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `${prefix}127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** An HTTP proxy that demands the password in its URL. */
export function startHttpProxy(): Promise<ForwardProxy> {
  const asked: string[] = [];
  const credentials = `Basic ${btoa("staff:p@ss word")}`;
  const server = createServer((incoming, outgoing) => {
    const { "proxy-authorization": given, ...headers } = incoming.headers;
    if (given !== credentials) return void outgoing.writeHead(407).end();
    const { host, port, pathname, search } = new URL(incoming.url ?? "");
    asked.push(host);
    const options = { host: "127.0.0.1", port, path: pathname + search, method: incoming.method, headers };
    const forwarded = request(options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  }).on("connect", ({ url = "", headers }, client) => {
    if (headers["proxy-authorization"] !== credentials) return void client.end("HTTP/1.1 407 No\r\n\r\n");
    asked.push(`CONNECT ${url}`);
    tunnel(client, Number(url.split(":").at(-1)), "HTTP/1.1 200 OK\r\n\r\n");
  });
  return listen(server, "http://staff:p%40ss%20word@", asked);
}

/** A SOCKS5 proxy with no password, as `ssh -D` is. */
export function startSocksProxy(): Promise<ForwardProxy> {
  const asked: string[] = [];
  const server = createTcpServer((client) =>
    client.once("data", () => {
      client.write(Buffer.from([5, 0]));
      client.once("data", (wish: Buffer) => {
        const port = wish.readUInt16BE(wish.length - 2);
        asked.push(`CONNECT ${wish[3] === 3 ? wish.subarray(5, -2) : wish.subarray(4, -2).join(".")}:${port}`);
        tunnel(client, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    }),
  );
  return listen(server, "socks5://", asked);
}
