import { readFileSync } from "node:fs";
import { isPrivateAddress, type OidcConfig, type ProxyConfig, type SignInConfig } from "@/lib/auth/config";
import { parsePeers } from "@/lib/auth/proxy";
import { codeOf, UserError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/loopback";
import type { SignInFlags } from "./sign-in-flags";

type Flags = SignInFlags & { host: string; publicUrl?: string };

/** Undefined where nobody signs in. */
export function signInFrom(flags: Flags, clusters: SignInConfig["clusters"]): SignInConfig | undefined {
  const { oidcIssuerUrl, trustedProxy, adminUser: users = [], adminGroup: groups = [] } = flags;
  if (oidcIssuerUrl && trustedProxy) throw new UserError("Choose one of --oidc-issuer-url and --trusted-proxy.");
  const common = { admins: { users, groups }, clusters };
  if (oidcIssuerUrl) return { ...common, method: { oidc: oidcFrom(flags, oidcIssuerUrl) } };
  if (trustedProxy) return { ...common, method: { proxy: proxyFrom(flags, trustedProxy) } };

  // Half a set-up must not pass for a protected server.
  if (flags.oidcClientId || flags.proxyGroupsHeader || users.length + groups.length > 0) {
    throw new UserError("The sign-in flags do nothing without --oidc-issuer-url or --trusted-proxy.");
  }
  return undefined;
}

function oidcFrom(flags: Flags, issuerUrl: string): OidcConfig {
  if (!isPrivateAddress(issuerUrl))
    throw new UserError("--oidc-issuer-url must be an address that starts with https://.");
  if (!flags.oidcClientId) throw new UserError("--oidc-issuer-url needs --oidc-client-id.");
  if (!flags.publicUrl && !isLoopback(flags.host)) {
    throw new UserError("--oidc-issuer-url needs --public-url, to which the provider sends people back.");
  }
  return {
    issuerUrl,
    clientId: flags.oidcClientId,
    clientSecret: clientSecretFrom(flags.oidcClientSecretFile),
    usernameClaim: flags.oidcUsernameClaim,
    usernamePrefix: flags.oidcUsernamePrefix,
    groupsClaim: flags.oidcGroupsClaim || undefined,
    groupsPrefix: flags.oidcGroupsPrefix ?? "",
    scopes: flags.oidcScopes?.split(/[ ,]+/).filter(Boolean),
    sessionLifetime: flags.sessionLifetime,
  };
}

function clientSecretFrom(file: string | undefined): string | undefined {
  try {
    return (file ? readFileSync(file, "utf8") : process.env.RETRACE_OIDC_CLIENT_SECRET)?.trim();
  } catch (error) {
    throw new UserError(`The --oidc-client-secret-file ${file} cannot be read (${codeOf(error)}).`);
  }
}

function proxyFrom(flags: Flags, peers: string[]): ProxyConfig {
  // A bad address stops the start before anything is opened.
  parsePeers(peers);
  return {
    peers,
    usernameHeader: flags.proxyUsernameHeader,
    groupsHeader: flags.proxyGroupsHeader,
    usernamePrefix: flags.proxyUsernamePrefix ?? "",
    groupsPrefix: flags.proxyGroupsPrefix ?? "",
    signOutUrl: flags.proxySignOutUrl,
  };
}
