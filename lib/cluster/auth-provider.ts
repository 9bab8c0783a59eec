import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { SECOND } from "@/lib/model/time";
import { currentUserOf, type Target } from "./kubeconfig";
import type { User } from "./kubeconfig-file";

const KUBECTL_TIMEOUT = 30 * SECOND;

export function storedToken(user: User): string | undefined {
  const config = user["auth-provider"]?.config;
  return config?.["id-token"] || config?.["access-token"] || undefined;
}

/**
 * Has kubectl renew an auth-provider's token. A refresh token may be good for one use, and its successor must be
 * written to the kubeconfig under kubectl's lock, so a renewal by Retrace itself would sign kubectl out.
 */
export async function renewedToken(target: Target, signal: AbortSignal): Promise<string | undefined> {
  await promisify(execFile)("kubectl", [`--context=${target.context}`, "get", "--raw", "/version"], {
    env: { ...process.env, KUBECONFIG: target.files.join(delimiter) },
    timeout: KUBECTL_TIMEOUT,
    signal,
  }).catch(() => {
    // The old token is then refused, and that error says to sign in again.
  });
  return storedToken(currentUserOf(target));
}
