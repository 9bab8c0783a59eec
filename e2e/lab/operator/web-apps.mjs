import { CONFIG_MAPS, call, DEPLOYMENTS, ignoreNotFound, MERGE_PATCH, pathOf, SECRETS } from "./api.mjs";
import { wrap } from "./log.mjs";

/** What the `stale-cache` bug never reads again. */
const cache = new Map();

/**
 * A WebApp gets a ConfigMap with its settings. It may wait for a TLS Secret, and may name a Deployment to restart.
 * `spec.bug` switches on a mistake that real controllers make.
 */
export const webApps = {
  name: "webapp",
  apiVersion: "platform.example.com/v1",
  kind: "WebApp",
  plural: "webapps",
  success: { reason: "Reconciled", message: "The settings are applied" },
  triggerOf: ({ metadata }) => [metadata.generation, metadata.annotations],

  async reconcile({ metadata: { namespace, name, generation }, spec }, say) {
    say("Reconciling WebApp", { generation });
    if (spec.tlsSecret)
      await call("GET", pathOf(SECRETS, namespace, spec.tlsSecret)).catch(wrap("failed to load the TLS certificate"));

    await writeSettings(namespace, `${name}-settings`, spec).catch(wrap("failed to write the settings"));
    say("Settings are up to date", { configMap: `${name}-settings` });

    if (!spec.deployment) return;
    const annotations = { "platform.example.com/generation": String(generation) };
    const patch =
      spec.bug === "json-patch-as-merge"
        ? [{ op: "add", path: "/metadata/annotations", value: annotations }]
        : { metadata: { annotations } };
    const contentType = "application/strategic-merge-patch+json";
    await call("PATCH", pathOf(DEPLOYMENTS, namespace, spec.deployment), patch, contentType).catch(
      wrap("failed to patch Deployment"),
    );
  },
};

async function writeSettings(namespace, name, { settings: data = {}, bug }) {
  const path = pathOf(CONFIG_MAPS, namespace, name);
  const current =
    (await call("GET", path).catch(ignoreNotFound)) ??
    (await call("POST", pathOf(CONFIG_MAPS, namespace), { metadata: { name }, data }));
  if (bug === "stale-cache") cache.set(path, await call("PUT", path, { ...(cache.get(path) ?? current), data }));
  else if (JSON.stringify(current.data ?? {}) !== JSON.stringify(data))
    await call("PATCH", path, { data }, MERGE_PATCH);
}
