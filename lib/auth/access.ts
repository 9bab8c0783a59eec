import type { Access } from "@/lib/model/access";
import type { Scope } from "@/lib/model/incident";
import { classOf } from "@/lib/model/ref";
import { SECOND } from "@/lib/model/time";
import type { SignInConfig } from "./config";
import type { Identity } from "./identity";
import { narrow } from "./narrow";
import { narrowScope } from "./narrow-scope";
import type { Reviewer } from "./reviewer";
import { ALL_RIGHTS, NO_RIGHTS, type Rights, rightsIn } from "./rights";

/** A stream holds its access for hours, so who is behind it, and what they may read, is settled again this often. */
const RECHECK_AFTER = 5 * SECOND;

export interface Realm {
  reviewers: Reviewer[];
  admins: SignInConfig["admins"];
  typeOf(scope: string): Scope["type"] | undefined;
}

/** Never a token: whoever runs any one cluster could give it any name. */
function isAdmin({ name, groups, onlyIn }: Identity, { admins }: Realm): boolean {
  return !onlyIn && (admins.users.includes(name) || groups.some((group) => admins.groups.includes(group)));
}

function knowsOf(identity: Identity, realm: Realm, scope: string): boolean {
  if (identity.onlyIn) return scope === identity.onlyIn;
  return realm.typeOf(scope) !== "files" || isAdmin(identity, realm);
}

function rightsByScope(identity: Identity | undefined, realm: Realm): (scope: string) => Rights {
  const find = (scope: string): Rights => {
    if (!identity || !knowsOf(identity, realm, scope)) return NO_RIGHTS;
    const type = realm.typeOf(scope);
    // The demo ships with Retrace, and only administrators know of files.
    if (type === "recording" || type === "files") return ALL_RIGHTS;
    const reviewer = realm.reviewers.find(({ key }) => key === scope);
    return reviewer ? rightsIn(reviewer, identity) : NO_RIGHTS;
  };
  const known = new Map<string, Rights>();
  return (scope) => {
    const rights = known.get(scope) ?? find(scope);
    known.set(scope, rights);
    return rights;
  };
}

/** `identifyAgain` gives the request's identity as it is now: none, after a sign-out or a token's expiry. */
export function createAccess(
  identity: Identity,
  realm: Realm,
  identifyAgain: () => Promise<Identity | undefined>,
): Access {
  let current = Promise.resolve(rightsByScope(identity, realm));
  let checkedAt = performance.now();
  const rightsFor = async (scope: string): Promise<Rights> => {
    if (performance.now() - checkedAt > RECHECK_AFTER) {
      checkedAt = performance.now();
      current = identifyAgain()
        .catch(() => undefined)
        .then((now) => rightsByScope(now, realm));
    }
    return (await current)(scope);
  };
  return {
    viewer: { name: identity.name, groups: identity.groups },
    isAdmin: isAdmin(identity, realm),
    knowsOf: (scope) => knowsOf(identity, realm, scope),
    narrow: async (record) => narrow(record, await rightsFor(record.scope)),
    narrowAll: async (scope, records) => narrowScope(`${scope} ${identity.name}`, records, await rightsFor(scope)),
    canRead: async (scope, ref) => (await rightsFor(scope)).read(classOf(ref)),
    canReadLogs: async (scope, { namespace }) => (await rightsFor(scope)).readLogs(namespace),
  };
}
