import { type Edge, edgeTo } from "@/lib/kube/edges/edge";
import { listAt, textAt } from "@/lib/kube/fields";
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import { SECOND } from "@/lib/model/time";
import { type Ecosystem, sample } from "./ecosystem";

/** A router is named `namespace-name-hash`. */
const ROUTER = /^([a-z\d-]{3,300})-[\da-f]{20}@kubernetescrd$/;
/** A middleware is named `namespace-name`. */
const MIDDLEWARE = /\bmiddleware "([a-z\d-]{3,320})@kubernetescrd" does not exist/;

/** Both may have hyphens, so they are told apart only where there is one way, or the name starts as the namespace ends. */
function routeOf(router: string): Ref | undefined {
  const words = ROUTER.exec(router)?.[1]?.split("-") ?? [];
  const at = words.length === 2 ? 1 : words.findIndex((word, index) => index > 0 && word === words[index - 1]);
  if (at <= 0) return undefined;
  return { kind: "IngressRoute", namespace: words.slice(0, at).join("-"), name: words.slice(at).join("-") };
}

/** A name with an @ is another provider's, and no object. */
function middlewaresOf(route: KubeObject): Edge[] {
  const type = {
    group: groupOf(route.apiVersion),
    kind: route.kind === "IngressRouteTCP" ? "MiddlewareTCP" : "Middleware",
  };
  return listAt(route, "spec.routes")
    .flatMap((rule) => listAt(rule, "middlewares"))
    .filter((reference) => !textAt(reference, "name")?.includes("@"))
    .flatMap((reference) =>
      edgeTo("passes through", "backend", {
        ...type,
        namespace: textAt(reference, "namespace") ?? route.metadata.namespace,
        name: textAt(reference, "name"),
      }),
    );
}

export const traefik: Ecosystem = {
  id: "traefik",
  groups: /^traefik\.(?:io|containo\.us)$/,
  retry: () => ({
    backoff: { first: 2 * SECOND, longest: 30 * SECOND },
    nudge: [],
    explanation: "Traefik builds its whole configuration again whenever something that it watches changes.",
  }),
  edges: (object) => ({ members: middlewaresOf(object) }),
  writesNoStatus: true,
  logs: {
    speaker: /traefik/,
    routine: [
      {
        // It says so in every rollout that leaves a gap. Whether that lasts is judged from the Service's endpoints.
        wording: /\bno servers found for /,
        is: "harmless",
        example: "no servers found for shop/web",
      },
    ],
    // The provider of its own kinds logs an IngressRoute under the key `ingress`.
    objectFrom(text) {
      const name = text("providerName") === "kubernetescrd" ? text("ingress") : undefined;
      return name ? { kind: "IngressRoute", namespace: text("namespace"), name } : undefined;
    },
    guessFrom: (text) => routeOf(text("routerName") ?? ""),
    absentFrom(error, { namespace }) {
      const qualified = MIDDLEWARE.exec(error)?.[1];
      if (!namespace || !qualified?.startsWith(`${namespace}-`)) return undefined;
      return { group: "traefik.io", kind: "Middleware", namespace, name: qualified.slice(namespace.length + 1) };
    },
  },
  samples: [
    {
      about: "a route",
      object: sample("traefik.io/v1alpha1", "IngressRoute", {
        spec: {
          routes: [
            {
              middlewares: [{ name: "limit@file" }, { name: "login", namespace: "auth" }],
            },
          ],
        },
      }),
      edges: ["passes through Middleware auth/login"],
    },
  ],
};
