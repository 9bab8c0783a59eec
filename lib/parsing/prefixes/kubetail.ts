import { LABEL, type Prefix } from "./prefix";

export const kubetail: Prefix = {
  id: "kubetail",
  pattern: new RegExp(
    String.raw`^\[(?<pod>${LABEL}-(?:[bcdfghj-np-tv-z2-9]{5}|\d{1,3}))(?: (?<container>${LABEL}))?\](?: |$)(?![A-Z]{4,5} {1,2}[\w$]{1,60}\.)`,
  ),
  samples: [{ text: "[kiln-5c7d9b6f4-x2k8p manager] ", origin: { pod: "kiln-5c7d9b6f4-x2k8p", container: "manager" } }],
};
