import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { Target } from "./kubeconfig";

const BAD_GATEWAY = 502;

/** A request that failed, told in one sentence. */
export class ClusterRequestError extends UserError {
  override readonly name: string = "ClusterRequestError";

  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
    /** How long the server asked to be left alone. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof ClusterRequestError ? error.status : undefined;
}

export function unauthenticated({ name, server }: Target, expiresAt: Millis | undefined): ClusterRequestError {
  const fault =
    expiresAt !== undefined && expiresAt < Date.now()
      ? `expired at ${toRfc3339(expiresAt).replace(/\.\d+Z$/, "Z")}`
      : `were rejected by ${server}, and may have expired`;
  return new ClusterRequestError(`The credentials for "${name}" ${fault}; sign in again or renew the kubeconfig.`, 401);
}

export function refusal(status: number, body: string, retryAfter: number | undefined): ClusterRequestError {
  const said = statusMessage(body);
  if ((status === 401 || status === 403) && isFromKubelet(body))
    return new ClusterRequestError(
      `The node's kubelet refused the API server (${status}: ${said}). Your own access is not at fault; the cluster's administrator must check the API server's --kubelet-client-certificate and its right to nodes/proxy.`,
      BAD_GATEWAY,
    );
  if (status === 429)
    return new ClusterRequestError(
      "The API server is throttling requests (429); Retrace waits as it asks.",
      status,
      retryAfter,
    );
  return new ClusterRequestError(`The API server answered ${status}${said && `: ${said}`}.`, status, retryAfter);
}

/** The API server passes a kubelet's refusal on under the kind `pods/log`. Its own are about `pods`, or name no kind. */
function isFromKubelet(body: string): boolean {
  return /"kind":\s*"pods\/log"/.test(body);
}

function statusMessage(body: string): string {
  let message = body.trimStart().startsWith("<") ? "" : body;
  try {
    const status: unknown = JSON.parse(body);
    if (isRecord(status) && typeof status.message === "string") message = status.message;
  } catch {
    // A proxy in between answers in plain text or HTML.
  }
  return message.replace(/\s+/g, " ").trim().slice(0, 400).replace(/\.$/, "");
}

export function timedOut(): Error {
  return Object.assign(new Error("timed out"), { code: "ETIMEDOUT" });
}

const CHECK_NETWORK = "check that the cluster is running and that your network or VPN reaches it";
const CHECK_ADDRESS = "check the server's address in the kubeconfig";
const UNTRUSTED = /SELF_SIGNED|^UNABLE_TO_|^CERT_(SIGNATURE_FAILURE|UNTRUSTED)$|^INVALID_CA$/;
const NO_AUTHORITY =
  "has a certificate from an unknown authority; name that in the kubeconfig's certificate-authority, or in SSL_CERT_FILE";

const NETWORK_FAULTS: [code: RegExp, fault: string][] = [
  [/^ECONNREFUSED$/, `refused the connection; ${CHECK_NETWORK}`],
  [/^(ENOTFOUND|EAI_)/, `has a name that does not resolve; ${CHECK_ADDRESS}, and your DNS or VPN`],
  [/^ETIMEDOUT$/, `did not answer in time; ${CHECK_NETWORK}`],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/, `dropped the connection; ${CHECK_NETWORK}`],
  [
    /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/,
    "has a certificate that is out of date; renew it, or check this machine's clock",
  ],
  [/^ERR_TLS_CERT_ALTNAME/, `has a certificate for another name; ${CHECK_ADDRESS}, or set tls-server-name`],
  [UNTRUSTED, "has a certificate that the kubeconfig's certificate authority did not sign; fetch the kubeconfig again"],
  [
    /^ERR_SSL_.*ALERT.*(CERTIFICATE|UNKNOWN_CA)/,
    "rejected the client certificate, which may have expired; renew the kubeconfig",
  ],
  [/^(EPROTO|ERR_SSL_WRONG_VERSION_NUMBER)$/, `did not complete a TLS handshake; ${CHECK_ADDRESS}`],
];

export function networkFailure({ server, cluster }: Target, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const proxyStatus = /^Bad response: (\d+)$/.exec(messageOf(error))?.[1];
  if (proxyStatus)
    return new ClusterRequestError(
      `The proxy before ${server} answered ${proxyStatus}; check proxy-url or HTTPS_PROXY with its password, and NO_PROXY.`,
    );
  const code = codeOf(error) ?? "";
  const lacksAuthority = UNTRUSTED.test(code) && !cluster.caData && !cluster.caFile;
  const fault = lacksAuthority ? NO_AUTHORITY : NETWORK_FAULTS.find(([pattern]) => pattern.test(code))?.[1];
  return new ClusterRequestError(
    `The API server at ${server} ${fault ?? `cannot be reached (${code || messageOf(error)}); ${CHECK_NETWORK}`}.`,
  );
}
