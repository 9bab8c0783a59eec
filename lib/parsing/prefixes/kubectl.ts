import { LABEL, POD, type Prefix } from "./prefix";

/** `kubectl logs --prefix`. */
export const kubectl: Prefix = {
  id: "kubectl",
  pattern: new RegExp(String.raw`^\[pod/(?<pod>${POD})/(?<container>${LABEL})\](?: |$)`),
  samples: [
    {
      text: "[pod/kiln-5c7d9b6f4-x2k8p/manager] ",
      origin: { pod: "kiln-5c7d9b6f4-x2k8p", container: "manager", workload: "kiln" },
    },
  ],
};
