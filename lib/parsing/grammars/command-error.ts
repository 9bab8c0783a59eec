import type { Grammar } from "./grammar";

/** What kubectl, Helm, Flux and Terraform print when they fail. Terraform draws a box around it. */
export const commandError: Grammar = {
  id: "command-error",
  header: /^(?:(?:│ )?Error: |error: |Error from server[ :]|✗ |The [A-Z]\w{1,62} "[^"]{1,253}" is invalid)/,
  parse: (text) => ({ message: text.replace(/^[│✗] /, ""), level: "error" }),
  samples: [
    { text: "Error from server (NotFound): no such kiln", expect: { level: "error" } },
    {
      text: "│ Error: no fuel\n│\n│ The tank is empty.\n╵",
      expect: { message: "Error: no fuel", continuation: "The tank is empty." },
    },
  ],
};
