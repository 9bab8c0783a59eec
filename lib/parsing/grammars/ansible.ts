import { readJsonFields } from "../pairs";
import type { Grammar } from "./grammar";

export const ansible: Grammar = {
  id: "ansible",
  header: /^(?:fatal|failed): \[[^\]]{1,200}\](?:: [A-Z]{1,12}!| \(item=.{0,500}?\)) => /,
  structured: true,
  parse(text, header) {
    const { msg, ...fields } = readJsonFields(text.slice(header[0].length));
    return typeof msg === "string"
      ? { message: header[0].slice(0, -" => ".length), error: msg, level: "error", fields }
      : { message: text, level: "error" };
  },
  samples: [
    {
      text: 'fatal: [localhost]: FAILED! => {"changed": false, "msg": "no fuel"}',
      expect: { level: "error", message: "fatal: [localhost]: FAILED!", error: "no fuel" },
    },
  ],
};
