export const T0 = Date.parse("2026-05-04T10:00:00Z");

export const CONFLICT =
  'Operation cannot be fulfilled on widgets.example.io "a": the object has been modified; please apply your changes to the latest version and try again';

export function denial(verb: string, resource: string, namespace = "shop", account = "widget-manager"): string {
  return `${resource} is forbidden: User "system:serviceaccount:ops:${account}" cannot ${verb} resource "${resource}" in API group "" in the namespace "${namespace}"`;
}

let attempts = 0;

/** A line as controller-runtime logs a failed reconcile, `at` seconds after T0. */
export function reconcilerError(
  error: string,
  { at = 0, name = "a", namespace = "shop", ...fields }: Record<string, unknown> = {},
): string {
  return JSON.stringify({
    level: "error",
    ts: new Date(T0 + Number(at) * 1000).toISOString(),
    msg: "Reconciler error",
    controller: "widget",
    controllerGroup: "example.io",
    controllerKind: "Widget",
    namespace,
    name,
    reconcileID: `attempt-${++attempts}`,
    ...fields,
    error,
  });
}
