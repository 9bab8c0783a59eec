import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import { connect } from "@/lib/cluster/connection";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import type { Access } from "@/lib/model/access";
import { RequestError } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import type { Sql } from "@/lib/storage/schema";
import { createAccess, type Realm } from "./access";
import type { SignInConfig } from "./config";
import type { Identity } from "./identity";
import { notice } from "./notice";
import { oidcMethod } from "./oidc-method";
import { proxyMethod } from "./proxy-method";
import { REVIEW_DEADLINE, Reviewer } from "./reviewer";
import { identifyToken } from "./tokens";

/** Server components call the API with no socket to check, so a page's request carries a ticket that lives as long as it. */
const TICKET_HEADER = "x-retrace-ticket";
/** The same for everyone, and in the published package. */
const STATIC_FILE = /^\/(?:_next\/static\/|icon\.svg|favicon\.ico)/;

export interface Gate {
  /** Below /auth. */
  routes: Hono;
  accessFor(http: Context): Promise<Access>;
  /** Whether a page may be rendered. If not, the request has been answered. */
  admit(request: IncomingMessage, response: ServerResponse): Promise<boolean>;
  /** Clusters in the store that no credential here can review, and that are therefore hidden. */
  problems(): string[];
  close(): void;
}

interface Surroundings {
  sql: Sql;
  /** The address at which browsers reach Retrace. */
  ownUrl: string;
  scopes(): ReadonlyMap<string, Scope>;
  onProblem(part: string, problem: string | undefined): void;
}

/** Finds out who is behind each request, and what they may see. */
export function openGate({ method: chosen, admins, clusters }: SignInConfig, around: Surroundings): Gate {
  const method = "oidc" in chosen ? oidcMethod(chosen.oidc, around.sql, around.ownUrl) : proxyMethod(chosen.proxy);
  const connections = loadTargets(clusters).targets.map(connect);
  const reviewers = connections.map(({ target, identify, reader }) => {
    const name = clusters.clusterName ?? target.name;
    return new Reviewer({ name, identify, reader }, (problem) => around.onProblem(`reviews in ${name}`, problem));
  });
  const started = Promise.race([
    Promise.all(reviewers.map((reviewer) => reviewer.started)),
    sleep(REVIEW_DEADLINE, undefined, { ref: false }),
  ]);
  const realm: Realm = { reviewers, admins, typeOf: (scope) => around.scopes().get(scope)?.type };
  const tickets = new Map<string, Access>();

  async function accessOf(request: IncomingMessage): Promise<Access> {
    await started;
    // A person comes first, because a proxy may pass on a bearer token of its own.
    const identify = async (): Promise<Identity | undefined> =>
      (await method.identify(request)) ?? identifyToken(request, reviewers, around.scopes());
    const identity = await identify();
    if (!identity) throw notSignedIn();
    return createAccess(identity, realm, identify);
  }

  return {
    routes: method.routes,
    async accessFor(http) {
      const request = (http.env as Partial<HttpBindings> | undefined)?.incoming;
      const access = request ? await accessOf(request) : tickets.get(http.req.header(TICKET_HEADER) ?? "");
      if (!access) throw notSignedIn();
      return access;
    },
    async admit(request, response) {
      delete request.headers[TICKET_HEADER];
      if (STATIC_FILE.test(request.url ?? "")) return true;
      try {
        const access = await accessOf(request);
        if (response.closed) return false;
        const ticket = randomBytes(16).toString("hex");
        tickets.set(ticket, access);
        response.once("close", () => tickets.delete(ticket));
        request.headers[TICKET_HEADER] = ticket;
        return true;
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        await turnAway(request, response, error);
        return false;
      }
    },
    problems: () =>
      [...around.scopes().values()]
        .filter(({ key, type }) => type === "cluster" && !reviewers.some((reviewer) => reviewer.key === key))
        .map(({ name }) => `No --context of this server has reached ${name}, so its incidents are hidden here.`),
    close() {
      for (const reviewer of reviewers) reviewer.stop();
      for (const connection of connections) connection.close();
    },
  };
}

function notSignedIn(): RequestError {
  return new RequestError("unauthenticated", "Sign in at /auth/login, or send a Kubernetes token as a bearer token.");
}

async function turnAway(request: IncomingMessage, response: ServerResponse, error: RequestError): Promise<void> {
  response.setHeader("cache-control", "no-store");
  if (error.code !== "unauthenticated") {
    const page = await notice(error.code === "unavailable" ? 503 : 403, "Sign-in failed", error.message);
    response.writeHead(page.status, Object.fromEntries(page.headers)).end(await page.text());
  } else if (request.headers.rsc) {
    // Next's router cannot follow a redirect to the provider. On an error it loads the page afresh, which can.
    response.writeHead(401).end();
  } else {
    response.writeHead(302, { location: `/auth/login?next=${encodeURIComponent(request.url ?? "/")}` }).end();
  }
}
