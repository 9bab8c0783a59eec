import { setMaxListeners } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { request as secureRequest } from "node:https";
import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { isLoopback } from "@/lib/model/loopback";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import { jittered, pause } from "./backoff";
import { type Credential, Credentials } from "./credentials";
import type { Target } from "./kubeconfig";
import { pace } from "./pace";
import type { ApiPath } from "./paths";
import { ClusterRequestError, networkFailure, refusal, timedOut, unauthenticated } from "./request-error";
import { createRoute, type Route } from "./route";

/** Priority and fairness lets a busy API server queue a request for 15 s. */
const ANSWER_TIMEOUT = 20 * SECOND;
/** An API server ends a request itself after a minute. */
const LONGEST_WORK = MINUTE + 5 * SECOND;
const THROTTLED_RETRIES = 3;
const MAX_BODY_BYTES = 256 * 1024 * 1024;

/** The only things that Retrace ever posts. Neither is stored by the cluster. */
const REVIEWS = {
  SubjectAccessReview: { apiVersion: "authorization.k8s.io/v1", plural: "subjectaccessreviews" },
  TokenReview: { apiVersion: "authentication.k8s.io/v1", plural: "tokenreviews" },
};

export interface ReadOptions {
  signal?: AbortSignal;
  accept?: string;
  /** The longest wait for the answer to begin. For JSON it starts again while the server is heard on other sockets. */
  answerTimeout?: number;
  /** The longest silence within the answer. A stream has none unless it is given. */
  idleTimeout?: number;
  /** A watch cannot be probed as a log can, and costs little to resume. */
  isWatch?: boolean;
}

interface Call extends ReadOptions {
  path: string;
  body?: string;
  gzip?: boolean;
  /** Slow work is waited for while the server is alive, since asking again would double it. */
  isPatient?: boolean;
}

interface Life {
  startedAt: Millis;
  /** Absent until the answer begins. */
  heardAt?: Millis;
  isWatch?: boolean;
  timeOut(): void;
}

/** Read-only HTTP/1.1 to one API server. HTTP/2 would queue streams past 100 silently, and hide a cut as a clean end. */
export class Transport {
  /** When the server last sent anything. */
  heardAt: Millis = 0;
  private readonly credentials: Credentials;
  private readonly server: URL;
  private readonly closing = new AbortController();
  private readonly open = new Map<ClientRequest, Life>();
  private lastCutAt: Millis = 0;
  private route?: { cert?: string; ready: Promise<Route> };

  constructor(private readonly target: Target) {
    this.credentials = new Credentials(target, this.closing.signal);
    this.server = new URL(target.server);
    setMaxListeners(0, this.closing.signal);
  }

  json<T>(path: ApiPath, options: ReadOptions = {}): Promise<T> {
    return this.fetchJson({ ...options, path });
  }

  async review<T>(kind: keyof typeof REVIEWS, spec: object): Promise<T> {
    const { apiVersion, plural } = REVIEWS[kind];
    const body = JSON.stringify({ apiVersion, kind, spec });
    return (await this.fetchJson<{ status: T }>({ path: `/apis/${apiVersion}/${plural}`, body })).status;
  }

  /** Resolves at a clean end, and rejects on a refusal, a cut or an abort. It never waits for its handlers. */
  async stream(
    path: ApiPath,
    handlers: { opened?(status: number): void; data(chunk: Buffer): void },
    options: ReadOptions & { paced?: boolean },
  ): Promise<void> {
    const response = await this.send({ ...options, path });
    handlers.opened?.(response.statusCode ?? 0);
    if (options.paced) pace(response);
    await this.consume(response, handlers.data);
  }

  /** One socket has proved dead, so watches that are just as silent are made to resume. Seldom, to spare a slow server. */
  cutSilentSince(time: Millis): void {
    if (Date.now() - this.lastCutAt < MINUTE) return;
    this.lastCutAt = Date.now();
    for (const { heardAt = Infinity, isWatch, timeOut } of this.open.values())
      if (isWatch && heardAt <= time) timeOut();
  }

  /** If nothing that was open then has been heard since, the route lost its sockets, and all from before its return. */
  cutIfAllSilentSince(time: Millis, returnedAt: Millis): void {
    const lives = [...this.open.values()].filter(({ startedAt }) => startedAt < returnedAt);
    if (lives.some(({ startedAt, heardAt = 0 }) => startedAt <= time && heardAt > time)) return;
    for (const { heardAt = 0, timeOut } of lives) if (heardAt <= time) timeOut();
    this.route?.ready.then(emptyPool).catch(() => undefined);
  }

  close(): void {
    this.closing.abort();
    for (const outgoing of this.open.keys()) outgoing.destroy();
    this.route?.ready.then(({ agent }) => agent.destroy()).catch(() => undefined);
  }

  private async fetchJson<T>(call: Call): Promise<T> {
    const body = await this.collect(
      await this.send({ idleTimeout: 30 * SECOND, ...call, gzip: true, isPatient: true }),
    );
    try {
      return JSON.parse(body);
    } catch {
      throw new ClusterRequestError(
        `${this.target.server} does not answer as a Kubernetes API server does; check the server's address in the kubeconfig.`,
      );
    }
  }

  private async send(call: Call): Promise<IncomingMessage> {
    let reloaded = false;
    for (let throttled = 0; ; ) {
      const credential = await this.credentials.get();
      const response = await this.sendOnLiveSocket(call, credential);
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return response;
      const error = refusal(status, await this.collect(response), retryAfterOf(response));
      if (error.status === 401) {
        this.credentials.refuse(credential);
        if (reloaded) throw unauthenticated(this.target, credential.expiresAt);
        reloaded = true;
      } else if (status === 429 && throttled++ < THROTTLED_RETRIES) {
        await pause((error.retryAfter ?? SECOND) + jittered(SECOND / 4), call.signal ?? this.closing.signal);
      } else throw error;
    }
  }

  /** A pooled socket can be dead without a sign, as after a laptop's sleep. Then so are its neighbours. */
  private async sendOnLiveSocket(call: Call, credential: Credential): Promise<IncomingMessage> {
    const route = await this.routeFor(credential);
    const startedAt = Date.now();
    try {
      const first = await this.attempt(call, credential, route);
      if (typeof first !== "string") return first;
      emptyPool(route);
      const second = await this.attempt(call, credential, route);
      if (typeof second === "string") throw second === "silent" ? timedOut() : connectionReset();
      if (first === "silent") this.cutSilentSince(startedAt);
      return second;
    } catch (error) {
      throw networkFailure(this.target, error);
    }
  }

  /** Resolves to a word, and does not reject, when the fault may lie with a socket from the pool. */
  private attempt(call: Call, credential: Credential, route: Route): Promise<IncomingMessage | "silent" | "reset"> {
    this.closing.signal.throwIfAborted();
    call.signal?.throwIfAborted();
    const secure = this.server.protocol === "https:";
    const outgoing = (secure ? secureRequest : request)({
      ...route,
      method: call.body ? "POST" : "GET",
      path: this.server.pathname.replace(/\/$/, "") + call.path,
      headers: {
        ...((secure || isLoopback(this.server.hostname)) && credential.headers),
        ...(call.body && { "content-type": "application/json" }),
        ...(call.gzip && { "accept-encoding": "gzip" }),
        accept: call.accept ?? "application/json, */*",
        "user-agent": `retrace/${VERSION}`,
      },
    });
    const abort = (): void => void outgoing.destroy(new Error("aborted"));
    return new Promise((resolve, reject) => {
      const life: Life = {
        startedAt: Date.now(),
        isWatch: call.isWatch,
        timeOut() {
          // Settled here, because a request that still waits for a proxy's socket emits no error.
          if (outgoing.reusedSocket) resolve("silent");
          else reject(timedOut());
          outgoing.destroy();
        },
      };
      const hear = (): void => {
        life.heardAt = this.heardAt = Date.now();
      };
      const patience = call.answerTimeout ?? ANSWER_TIMEOUT;
      let timer = setTimeout(() => {
        const isAlive = Date.now() - this.heardAt < patience / 2;
        if (call.isPatient && isAlive && Date.now() - life.startedAt < LONGEST_WORK) timer.refresh();
        else life.timeOut();
      }, patience);
      this.open.set(outgoing, life);
      call.signal?.addEventListener("abort", abort);
      outgoing.on("close", () => {
        clearTimeout(timer);
        this.open.delete(outgoing);
        call.signal?.removeEventListener("abort", abort);
      });
      outgoing.on("error", (error) => (outgoing.reusedSocket ? resolve("reset") : reject(error)));
      outgoing.on("response", (response) => {
        const isRefusal = (response.statusCode ?? 0) >= 300;
        const idleTimeout = isRefusal ? ANSWER_TIMEOUT : call.idleTimeout;
        clearTimeout(timer);
        life.timeOut = () => void response.destroy(timedOut());
        if (idleTimeout) timer = setTimeout(life.timeOut, idleTimeout);
        hear();
        response.pause().on("data", () => {
          hear();
          if (idleTimeout) timer.refresh();
        });
        resolve(response);
      });
      outgoing.end(call.body);
    });
  }

  private async consume(response: IncomingMessage, receive: (chunk: Buffer) => void): Promise<void> {
    let thrown: unknown;
    response.on("data", (chunk: Buffer) => {
      try {
        if (!thrown) receive(chunk);
      } catch (error) {
        thrown = error;
        response.destroy();
      }
    });
    await finished(response.resume()).catch((error: unknown) => {
      thrown ??= networkFailure(this.target, error);
    });
    if (thrown) throw thrown;
  }

  private async collect(response: IncomingMessage): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    await this.consume(response, (chunk) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) throw new ClusterRequestError("The API server's answer is larger than 256 MiB.");
      chunks.push(chunk);
    });
    const body = Buffer.concat(chunks);
    if (response.headers["content-encoding"] !== "gzip") return body.toString();
    return (await promisify(gunzip)(body, { maxOutputLength: MAX_BODY_BYTES })).toString();
  }

  private routeFor(credential: Credential): Promise<Route> {
    if (!this.route || this.route.cert !== credential.cert) {
      // The old route is left to drain: its streams are still good, and its idle sockets time out.
      const route = { cert: credential.cert, ready: createRoute(this.target, credential) };
      route.ready.catch(() => {
        if (this.route === route) this.route = undefined;
      });
      this.route = route;
    }
    return this.route.ready;
  }
}

function emptyPool({ agent }: Route): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

function connectionReset(): Error {
  return Object.assign(new Error("connection reset"), { code: "ECONNRESET" });
}

function retryAfterOf({ headers }: IncomingMessage): number | undefined {
  const value = headers["retry-after"];
  if (!value) return undefined;
  const wait = /^\d+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), MINUTE);
}
