import { once } from "node:events";
import { createServer, type Server as HttpServer, request } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, connect, createServer as createTcpServer, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";

export interface ForwardProxy {
  url: string;
  /** The `host:port` of each request, after `CONNECT` for a tunnel. */
  asked: string[];
  close(): void;
}

interface HttpProxyOptions {
  /** As in a URL. */
  login?: string;
  tls?: { cert: string; key: string };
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

/** An HTTP proxy that demands the login in its URL. With a certificate, it is itself reached over HTTPS. */
export function startHttpProxy({ login = "staff:p%40ss%20word", tls }: HttpProxyOptions = {}): Promise<ForwardProxy> {
  const asked: string[] = [];
  const credentials = `Basic ${btoa(decodeURIComponent(login.includes(":") ? login : `${login}:`))}`;
  const server: HttpServer = tls ? createSecureServer(tls) : createServer();
  server.on("request", (incoming, outgoing) => {
    const { "proxy-authorization": given, ...headers } = incoming.headers;
    if (given !== credentials) return void outgoing.writeHead(407).end();
    const { host, port, pathname, search } = new URL(incoming.url ?? "");
    asked.push(host);
    const options = { host: "127.0.0.1", port, path: pathname + search, method: incoming.method, headers };
    const forwarded = request(options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  server.on("connect", ({ url = "", headers }, client) => {
    if (!URL.canParse(`http://${url}`)) return void client.end("HTTP/1.1 400 No\r\n\r\n");
    if (headers["proxy-authorization"] !== credentials) return void client.end("HTTP/1.1 407 No\r\n\r\n");
    asked.push(`CONNECT ${url}`);
    tunnel(client, Number(url.split(":").at(-1)), "HTTP/1.1 200 OK\r\n\r\n");
  });
  return listen(server, `${tls ? "https" : "http"}://${login}@`, asked);
}

/** A SOCKS5 proxy with no password, as `ssh -D` is, or one that demands this password of the user `staff`. */
export function startSocksProxy(password?: string): Promise<ForwardProxy> {
  const asked: string[] = [];
  async function serve(client: Socket): Promise<void> {
    await once(client, "data");
    client.write(Buffer.from([5, password ? 2 : 0]));
    if (password) {
      const [login] = await once(client, "data");
      if (!login.toString().endsWith(password)) return void client.end(Buffer.from([1, 1]));
      client.write(Buffer.from([1, 0]));
    }
    const [wish] = await once(client, "data");
    const port = wish.readUInt16BE(wish.length - 2);
    asked.push(`CONNECT ${wish[3] === 3 ? wish.subarray(5, -2) : wish.subarray(4, -2).join(".")}:${port}`);
    tunnel(client, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  }
  const server = createTcpServer((client) => serve(client).catch(() => client.destroy()));
  return listen(server, password ? `socks5://staff:${encodeURIComponent(password)}@` : "socks5://", asked);
}
