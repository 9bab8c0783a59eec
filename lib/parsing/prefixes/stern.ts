import { LABEL, POD, type Prefix } from "./prefix";

const POD_AND_CONTAINER = `(?<pod>(?=[a-z0-9.]{1,63}-)${POD}) (?<container>${LABEL})(?: |$)`;

export const stern: Prefix = {
  id: "stern",
  pattern: new RegExp(`^${POD_AND_CONTAINER}`),
  ambiguous: true,
  samples: [{ text: "kiln-0 manager ", origin: { pod: "kiln-0", container: "manager" } }],
};

export const sternAllNamespaces: Prefix = {
  id: "stern-all-namespaces",
  pattern: new RegExp(`^(?<namespace>${LABEL}) ${POD_AND_CONTAINER}`),
  ambiguous: true,
  samples: [
    { text: "kiln-system kiln-0 manager ", origin: { namespace: "kiln-system", pod: "kiln-0", container: "manager" } },
  ],
};
