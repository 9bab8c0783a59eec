import { isLoopback } from "@/lib/model/loopback";

/** Whether nobody on the way can read what is sent there. */
export function isPrivateAddress(address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname));
}

/** As the API server's `--oidc-*` flags, so that both give one person the same name. */
export interface OidcConfig {
  issuerUrl: string;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
  usernameClaim: string;
  usernamePrefix?: string;
  groupsClaim?: string;
  groupsPrefix: string;
  /** In place of those chosen from what the provider offers. */
  scopes?: string[];
  sessionLifetime: number;
}

export interface ProxyConfig {
  /** Addresses and CIDR ranges. */
  peers: string[];
  usernameHeader: string;
  groupsHeader?: string;
  usernamePrefix: string;
  groupsPrefix: string;
  signOutUrl?: string;
}

export interface SignInConfig {
  method: { oidc: OidcConfig } | { proxy: ProxyConfig };
  /** They look after what belongs to no cluster: imported files, the demo and the server's own problems. */
  admins: { users: string[]; groups: string[] };
  /** The clusters that are asked what a viewer may see. */
  clusters: { kubeconfig?: string; contexts: string[]; clusterName?: string };
}
