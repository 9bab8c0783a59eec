import { expect, test } from "vitest";
import { proxyFromEnvironment } from "./proxy";

test.each([
  ["https://api.corp.test", "", true],
  ["https://127.0.0.1:6443", "", false],
  ["http://api.corp.test", "", false],
  ["https://api.corp.test", "*", false],
  ["https://api.corp.test", "other.test, corp.test", false],
  ["https://api.corp.test", ".corp.test", false],
  ["https://corp.test", ".corp.test", true],
  ["https://api.megacorp.test", "corp.test", true],
  ["https://api.corp.test:6443", "corp.test:443", true],
  ["https://10.96.0.1", "10.0.0.0/8", false],
  ["https://11.96.0.1", "10.0.0.0/8,10.0.0.0/99", true],
  ["https://[fd00::1]", "fd00::/8", false],
])("HTTPS_PROXY for %s with NO_PROXY=%s is used: %s", (server, NO_PROXY, used) => {
  const proxy = proxyFromEnvironment(new URL(server), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
  expect(proxy).toBe(used ? "http://proxy.test:3128" : undefined);
});
