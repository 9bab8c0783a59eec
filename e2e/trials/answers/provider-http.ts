import type { Trial } from "../answer";

const PROVIDER = { kind: "Deployment", namespace: "crossplane-system", name: "provider-http-5b1c7e9d2a40" };
const request = (namespace: string, name: string) => ({ kind: "Request", namespace, name });
/** Where nothing reports an error, only time tells a fault from work in progress. */
const ONLY_TIME_TELLS = 320;

/** Crossplane's provider-http, on crossplane-runtime 2.0, against a small API on loopback. */
export const trials: Trial[] = [
  { recording: "provider-http-start", cases: [{ healthy: true, story: "The provider starts, and creates a user" }] },
  { recording: "provider-http-rollout", cases: [{ healthy: true, story: "The provider is restarted by a rollout" }] },
  {
    recording: "provider-http-objects",
    cases: [
      {
        name: "refused",
        story: "The outside API refuses connections, and goes on doing so",
        causes: ["unreachable"],
        objects: [request("xp-refused", "mailer")],
        mentions: /xp-refused|17651/,
      },
      {
        name: "rejected",
        story: "The outside API answers 422 to every create, until the spec is corrected",
        causes: ["invalid-spec"],
        objects: [request("xp-invalid", "upgrade")],
        mentions: /xp-invalid/,
      },
      {
        name: "unauthorized",
        story: "The outside API answers 401 to every call, until the token is replaced",
        missed: "The provider retries 173 s after the fix, so the proof comes late",
        causes: ["unauthenticated"],
        objects: [request("xp-token", "auditor")],
        mentions: /xp-token/,
      },
      {
        name: "missing-config",
        story: "A Request's ProviderConfig is missing, and is then created",
        causes: ["dependency-missing"],
        objects: [request("xp-config", "tester")],
        mentions: /xp-config/,
      },
      {
        name: "missing-secret",
        story: "The Secret of a cluster-scoped Request's ProviderConfig is missing, and is then created",
        causes: ["dependency-missing"],
        objects: [{ kind: "Request", name: "xp-invoicer" }],
        mentions: /xp-invoicer|billing-/,
      },
      {
        name: "create-pending",
        story: "A Request is left with external-create-pending, which is then removed",
        missed: "The provider keeps the error in its status until the recording ends",
        // The annotation is a lock that a create which never reported back still holds.
        causes: ["lease-held", "ownership-conflict", "already-exists"],
        objects: [request("xp-pending", "importer")],
        mentions: /xp-pending/,
      },
    ],
  },
  {
    recording: "provider-http-delete",
    cases: [
      {
        name: "team-delete",
        story: "The outside API answers 409 to a delete, and later allows it",
        causes: ["deletion-blocked"],
        objects: [request("xp-team", "platform")],
        raisedWithin: ONLY_TIME_TELLS,
      },
    ],
  },
  {
    recording: "provider-http-scaled-down",
    cases: [
      {
        name: "created",
        story: "A Request is created while the provider is scaled to 0, which then comes back",
        causes: ["not-reconciled"],
        objects: [request("xp-new", "joiner"), PROVIDER],
        mentions: /xp-new/,
        raisedWithin: 120,
      },
      {
        name: "edited",
        story: "A Request is edited while the provider is scaled to 0, which then comes back",
        causes: ["not-reconciled"],
        objects: [request("xp-edit", "editor"), PROVIDER],
        mentions: /xp-edit/,
        raisedWithin: 120,
      },
      {
        name: "deleted",
        story: "A Request is deleted while the provider is scaled to 0, which then comes back",
        causes: ["deletion-blocked"],
        objects: [request("xp-gone", "leaver")],
        mentions: /xp-gone/,
        foldsUnder: "not-reconciled",
        raisedWithin: ONLY_TIME_TELLS,
      },
    ],
  },
];
