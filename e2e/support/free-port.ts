import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** For a server whose address others must be told before it starts. */
export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
