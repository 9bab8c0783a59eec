import { Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { type CookieOptions, parse } from "hono/utils/cookie";
import { RequestError } from "@/lib/model/errors";
import { DAY, SECOND } from "@/lib/model/time";
import type { Sql } from "@/lib/storage/schema";
import type { OidcConfig } from "./config";
import { type Method, safeNext } from "./method";
import { notice } from "./notice";
import { Provider } from "./oidc";
import { Sessions } from "./sessions";

const ATTEMPT_SECONDS = 600;
/** Each tab can be signing in, but their cookies must not outgrow a request's headers. */
const MAX_ATTEMPTS = 4;
/** Browsers keep no cookie longer. */
const LONGEST_COOKIE = 400 * DAY;
const NO_DATABASE = "Sessions cannot be read or stored just now; try again in a moment.";

/** `ownUrl` is the address at which browsers reach Retrace. */
export function oidcMethod(config: OidcConfig, sql: Sql, ownUrl: string): Method {
  const provider = new Provider(config, `${ownUrl}/auth/callback`);
  const sessions = new Sessions(sql, provider, config.sessionLifetime);
  const secure = ownUrl.startsWith("https:");
  const options: CookieOptions = { path: "/", httpOnly: true, sameSite: "Lax", secure };
  // With this prefix, a sibling subdomain cannot plant the cookie.
  const sessionCookie = `${secure ? "__Host-" : ""}retrace-session`;
  const attemptPrefix = `${secure ? "__Host-" : ""}retrace-attempt-`;

  const routes = new Hono()
    .get("/login", async (http) => {
      const { url, attempt } = await provider.begin();
      const earlier = Object.keys(getCookie(http)).filter((name) => name.startsWith(attemptPrefix));
      for (const name of earlier.slice(0, 1 - MAX_ATTEMPTS)) deleteCookie(http, name, options);
      const next = Buffer.from(safeNext(http.req.query("next"))).toString("base64url");
      const kept = [attempt.nonce, attempt.verifier, next].join(".");
      setCookie(http, attemptPrefix + attempt.state, kept, { ...options, maxAge: ATTEMPT_SECONDS });
      return http.redirect(url);
    })
    .get("/callback", async (http) => {
      const state = http.req.query("state") ?? "";
      const [nonce, verifier, next = ""] = getCookie(http)[attemptPrefix + state]?.split(".") ?? [];
      if (!nonce || !verifier) {
        throw new RequestError("forbidden", `This sign-in has expired, or was not begun in this browser at ${ownUrl}.`);
      }
      const grant = await provider.finish(new URL(http.req.url).search, { state, nonce, verifier });
      const maxAge = Math.ceil(Math.min(sessions.lifetime, LONGEST_COOKIE) / SECOND);
      deleteCookie(http, attemptPrefix + state, options);
      setCookie(http, sessionCookie, await sessions.open(grant), { ...options, maxAge });
      return http.redirect(safeNext(Buffer.from(next, "base64url").toString()));
    })
    .post("/logout", async (http) => {
      const cookie = deleteCookie(http, sessionCookie, options);
      if (cookie) await sessions.close(cookie);
      // Any other page would lead to the provider, and straight back in.
      return http.redirect("/auth/signed-out", 303);
    })
    .get("/signed-out", () =>
      notice(200, "You are signed out", "Your session at the sign-in provider is a separate one.", "Sign in again"),
    )
    .onError((error) =>
      error instanceof RequestError
        ? notice(error.code === "unavailable" ? 503 : 403, "Sign-in failed", error.message, "Try again")
        : notice(503, "Sign-in failed", NO_DATABASE, "Try again"),
    );

  return {
    routes,
    async identify({ headers }) {
      const cookie = parse(headers.cookie ?? "", sessionCookie)[sessionCookie];
      if (!cookie) return undefined;
      return sessions.identify(cookie).catch(() => Promise.reject(new RequestError("unavailable", NO_DATABASE)));
    },
  };
}
