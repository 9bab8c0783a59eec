import type { Facts } from "@/lib/model/finding";
import type { Reading } from "../reading";
import { capture } from "../rule";
import { KeywordIndex } from "../text/keywords";

/** In order of precedence: a cloud's error often arrives wrapped by Terraform or Helm. */
const MARKS: [provider: string, marks: string[]][] = [
  [
    "azure",
    [
      "azure.",
      "azure/",
      "autorest/",
      "microsoft.",
      "aadsts",
      "response 40",
      "response 42",
      "azurerm",
      "/subscriptions/",
    ],
  ],
  [
    "google",
    ["googleapi", "gserviceaccount", "google.api", "google.cloud", "google.rpc", "projects/", "oauth2/google"],
  ],
  [
    "aws",
    [
      "operation error ",
      "arn:aws",
      "amazonaws",
      ", request id:",
      "botocore",
      "id.notfound",
      "awssdk",
      "nocredentialproviders",
    ],
  ],
  ["vault", ["error making api request", "vault.", "vault server", "vault token", "vault client", ":8200"]],
  [
    "registry",
    ["pull image", "/manifests/", "/v2/", "pull access", "docker.io", "ghcr.io", "oci://", "manifest unknown"],
  ],
  [
    "git",
    [
      "git clone",
      "git fetch",
      "to clone",
      "checkout",
      "ls-remote",
      "list remote",
      ".git/",
      ".git'",
      "api.github",
      "ssh: ",
    ],
  ],
  ["terraform", ["terraform", "state lock", "tfstate"]],
  ["helm", ["helm ", "(install/upgrade/rollback)", "upgrade failed", "installation failed"]],
];

const marks = new KeywordIndex(
  MARKS.flatMap(([provider, words], rank) => words.map((word) => [word, { word, provider, rank }] as const)).map(
    ([word, mark]): [string, typeof mark] => [word, mark],
  ),
);

export function providerOf(lower: string): string | undefined {
  const found = [...marks.valuesIn(lower)].filter(({ word }) => lower.includes(word));
  return found.sort((a, b) => a.rank - b.rank)[0]?.provider;
}

const API_SERVER =
  /\/apis\/[\w.-]+\/v\d|\/api\/v1\/(?:namespaces|nodes|pods|services|secrets|configmaps|watch)|kubernetes\.client|kubernetesclient|fabric8|\bk8s\.|kopf|kube(?:rnetes)?[ -]?api|error from server|"kind": ?"status"|errorresponse \{|\((?:get|put|post|patch|delete|list) [a-z.]+[ )]|\*v\d\w*\.\w|is forbidden|resource lock/;

export function isApiServer({ lower }: Reading): boolean {
  return API_SERVER.test(lower);
}

/** Whether something other than the Kubernetes API answered. Helm only passes on what that API said. */
export function isOutside(reading: Reading): boolean {
  if (reading.provider) return reading.provider !== "helm";
  return !isApiServer(reading) && (reading.status !== undefined || /https?:\/\/|rpc error/.test(reading.lower));
}

const ERROR_CODES = [
  /api error ([\w.]+)/,
  /ERROR CODE: (\w+)/,
  /\bCode=["'](\w+)["']/,
  /An error occurred \(([\w.]+)\)/,
  /\b(AADSTS\d+)/,
  /RequestID: [\w-]+, (?:HostID: \S+ )?([A-Z][\w.]+):/,
  /(?:^|[ \n])([A-Z][a-z]+[A-Z][\w.]+|Throttling): [\s\S]{0,600}status code: \d/,
  /googleapi: Error \d+: [\s\S]{0,600}, ([a-z]\w+)$/,
  /rpc error: code = (?!Unknown)(\w+)/,
];

/** Which service answered, and its error code or else its HTTP status. */
export function answerFacts({ text, provider, status }: Reading): Facts {
  return { provider, code: capture(text, ...ERROR_CODES) ?? status?.code.toString() };
}

export function actionIn(text: string): string | undefined {
  return capture(
    text,
    /to perform:? ([a-z][\w-]*:\w+)/,
    /perform action ['"]([^'"]{1,200})['"]/,
    /[Pp]ermission ['"]?([a-z]\w+\.\w+\.\w+)/,
    /(?:Required|does not have) ['"]?([a-z]\w+\.\w+\.\w+)/,
    /operation error ([\w ]{1,40}: \w+)/,
    /when calling the (\w+) operation/,
  )?.replace(": ", ":");
}

/** An assumed role's ARN ends in a session name, which changes with every login. */
export function principalIn(text: string): string | undefined {
  return capture(
    text,
    /User: (arn:aws[\w-]*:sts::\w*:assumed-role\/[\w+=,.@-]+)/,
    /User: (arn:aws[\w:/+=,.@-]+)/,
    /The client ['"]([^'"]{1,200})['"]/,
    /(?<![\w.-])([\w.-]{1,100}@[\w.-]{1,100}\.gserviceaccount\.com)(?: does not have|['"]? is not)/,
  );
}
