import { type Command, Option } from "commander";
import { HOUR } from "@/lib/model/time";
import { positiveDuration, repeated } from "./flags";

export interface SignInFlags {
  oidcIssuerUrl?: string;
  oidcClientId?: string;
  oidcClientSecretFile?: string;
  oidcUsernameClaim: string;
  oidcUsernamePrefix?: string;
  oidcGroupsClaim?: string;
  oidcGroupsPrefix?: string;
  oidcScopes?: string;
  sessionLifetime: number;
  trustedProxy?: string[];
  proxyUsernameHeader: string;
  proxyGroupsHeader?: string;
  proxyUsernamePrefix?: string;
  proxyGroupsPrefix?: string;
  proxySignOutUrl?: string;
  adminUser?: string[];
  adminGroup?: string[];
}

export function withSignIn(command: Command): Command {
  return command
    .optionsGroup("Sign-in, which is needed beyond loopback:")
    .option("--oidc-issuer-url <url>", "sign people in with this OpenID provider")
    .option("--oidc-client-id <id>", "Retrace's client there")
    .option("--oidc-client-secret-file <file>", "its secret, in place of RETRACE_OIDC_CLIENT_SECRET")
    .option("--oidc-username-claim <claim>", "as the API server's flag", "sub")
    .option("--oidc-username-prefix <prefix>", "as the API server's flag; - is none")
    .option("--oidc-groups-claim <claim>", "as the API server's flag")
    .option("--oidc-groups-prefix <prefix>", "as the API server's flag")
    .option("--oidc-scopes <scopes>", "the scopes to ask for, joined by commas")
    .addOption(
      new Option("--session-lifetime <duration>", "how long an OIDC sign-in lasts")
        .argParser(positiveDuration)
        .default(12 * HOUR, "12h"),
    )
    .option("--trusted-proxy <address>", "believe identity headers from this IP or CIDR; can be repeated", repeated)
    .option("--proxy-username-header <name>", "the header with the user's name", "X-Forwarded-User")
    .option("--proxy-groups-header <name>", "the header with their groups, joined by commas")
    .option("--proxy-username-prefix <prefix>", "put before the name in access reviews")
    .option("--proxy-groups-prefix <prefix>", "put before each group")
    .option("--proxy-sign-out-url <url>", "where the proxy ends a session")
    .option("--admin-user <name>", "may import and see files, and sees problems; can be repeated", repeated)
    .option("--admin-group <name>", "the same for a group", repeated);
}
