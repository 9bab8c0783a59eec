import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import type { ProxyConfig } from "./config";
import { type Method, safeNext } from "./method";
import { notice } from "./notice";
import { createProxyReader } from "./proxy";

export function proxyMethod(config: ProxyConfig): Method {
  const readIdentity = createProxyReader(config);
  const routes = new Hono()
    .on("GET", ["/login", "/signed-out"], (http) => {
      const { incoming } = http.env as HttpBindings;
      if (readIdentity(incoming)) return http.redirect(safeNext(http.req.query("next")));
      const text = `Retrace learns who you are from its sign-in proxy. This request came from ${incoming.socket.remoteAddress}, which is not a --trusted-proxy or named no user.`;
      return notice(401, "Open Retrace through its proxy", text);
    })
    .post("/logout", (http) =>
      config.signOutUrl
        ? http.redirect(config.signOutUrl, 303)
        : notice(200, "Sign out at the proxy", "Your session belongs to the sign-in proxy, so Retrace cannot end it."),
    )
    .onError((error) => notice(403, "Sign-in failed", error.message));
  return { routes, identify: async (request) => readIdentity(request) };
}
