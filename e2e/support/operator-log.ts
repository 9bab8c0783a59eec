/** Lines as controller-runtime writes them, for tests that need a log and no cluster. */
const START = Date.parse("2026-03-02T10:00:00Z");
let attempts = 0;

function line(millis: number, name: string, fields: object): string {
  const object = { controller: "basket", controllerKind: "Basket", namespace: "storefront", name };
  const ts = new Date(START + millis).toISOString();
  return `${JSON.stringify({ ts, ...fields, ...object, reconcileID: `attempt-${++attempts}` })}\n`;
}

export function failure(error: string, name = "cart-eu"): string {
  return line(attempts * 10, name, { level: "error", msg: "Reconciler error", error });
}

export function hotLoop(name: string): string {
  return Array.from({ length: 200 }, (_, index) => line(index * 25, name, { level: "info", msg: "Reconciling" })).join(
    "",
  );
}

export const DENIED =
  'configmaps is forbidden: User "system:serviceaccount:tooling:basket-operator" cannot create resource "configmaps" in API group "" in the namespace "storefront"';
export const MISSING = 'loading credentials: secrets "payment-key" not found';
export const CONFLICT =
  'Operation cannot be fulfilled on baskets.example.com "cart-eu": the object has been modified; please apply your changes to the latest version and try again';
