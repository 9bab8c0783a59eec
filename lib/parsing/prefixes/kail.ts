import { LABEL, POD, type Prefix } from "./prefix";

export const kail: Prefix = {
  id: "kail",
  pattern: new RegExp(String.raw`^(?<namespace>${LABEL})/(?<pod>${POD})\[(?<container>${LABEL})\]:(?: |$)`),
  samples: [
    { text: "ceramics/kiln-0[manager]: ", origin: { namespace: "ceramics", pod: "kiln-0", container: "manager" } },
  ],
};
