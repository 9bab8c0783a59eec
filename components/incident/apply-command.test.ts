import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { applyCommand } from "./apply-command";

test.skipIf(process.platform === "win32")("a shell hands kubectl the manifest and the context unchanged", () => {
  const manifest = "name: $(echo expanded) `echo too`\nEOF\nnote: it's \\ here\n";
  const context = "team's $HOME; echo no";
  const echoing = 'kubectl() { printf "%s\\n" "$@"; cat; }';
  const output = execFileSync("sh", ["-c", `${echoing}\n${applyCommand(manifest, context)}`], { encoding: "utf8" });
  expect(output).toBe(`--context=${context}\napply\n-f\n-\n${manifest}`);
});
