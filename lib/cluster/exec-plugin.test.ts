import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "@/e2e/support/retrace";
import { runExecPlugin } from "./exec-plugin";

const plugin = (script) => ({ command: process.execPath, args: ["-e", script], interactiveMode: "Never" });
const ISSUE = 'console.log(JSON.stringify({ status: { token: "t" } }))';

function captureStderr() {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return () => write.mock.calls.map(([words]) => words).join("");
}

test.each([
  [{ command: "no-such-plugin", installHint: "Install it with\nbrew." }, /not on PATH; Install it with brew\.$/],
  [{ command: import.meta.filename }, /could not be run \(EACCES\)\.$/],
  [{ command: "" }, /names no command/],
  [{ command: "sso", interactiveMode: "Always" }, /needs a terminal/],
  [plugin("process.exit(3)"), /failed \(status 3\); sign in again/],
  [plugin('console.log("hunter2")'), /printed no token or certificate; check that kubectl works with this context\.$/],
])("a plugin that fails is explained (%#)", async (exec, message) => {
  await expect(runExecPlugin(exec, {})).rejects.toThrow(message);
});

test("a remedy of many lines is quoted whole", async () => {
  const remedy = `ERROR: Reauthentication failed.\n\nPlease run:\n\n  $ cloud auth login\n\n${"More advice. ".repeat(40)}\nexit status 1`;
  const failing = plugin(`console.error(${JSON.stringify(remedy)}); process.exit(1)`);
  await expect(runExecPlugin(failing, {})).rejects.toThrow(
    /failed \(ERROR: Reauthentication failed\. Please run: \$ cloud auth login More .* exit status 1\); sign in/,
  );
});

test("a device code is shown while the plugin waits for it", async () => {
  const shown = captureStderr();
  const entered = join(temporaryFolder(), "entered");
  const issued = runExecPlugin(
    plugin(`console.error("Enter the code ABCD");
      const wait = setInterval(() => {
        if (!require("fs").existsSync(${JSON.stringify(entered)})) return;
        clearInterval(wait); console.error("Welcome"); ${ISSUE};
      }, 20);`),
    {},
  );
  await expect.poll(shown, { timeout: 30_000 }).toBe("Enter the code ABCD\n");
  writeFileSync(entered, "");
  expect(await issued).toMatchObject({ token: "t" });
  expect(shown()).toBe("Enter the code ABCD\nWelcome\n");
});

test("a warning is shown, and a browser that keeps the plugin's standard error open is not waited for", async () => {
  const shown = captureStderr();
  const folder = temporaryFolder();
  const browser = `while [ ! -e ${folder}/close ] && [ -d ${folder} ]; do sleep 0.1; done; touch ${folder}/closed`;
  const script = `(${browser}) >/dev/null & echo Deprecated >&2; echo '{"status":{"token":"t"}}'`;
  expect(await runExecPlugin({ command: "sh", args: ["-c", script] }, {})).toMatchObject({ token: "t" });
  expect(shown()).toBe("Deprecated\n");
  writeFileSync(join(folder, "close"), "");
  await vi.waitUntil(() => existsSync(join(folder, "closed")), 30_000);
});

test("a plugin that hangs is ended, by the limit for one that has prompted or has not", async () => {
  captureStderr();
  const hang = "setInterval(() => {}, 1000)";
  await expect(runExecPlugin(plugin(hang), {}, { patience: { silent: 100 } })).rejects.toThrow(/gave no answer/);
  const patience = { silent: 50_000, prompted: 1000 };
  await expect(runExecPlugin(plugin(`console.error("Code?"); ${hang}`), {}, { patience })).rejects.toThrow(
    /gave no answer in 1 ?s/,
  );
});

test("a plugin is ended with its connection", async () => {
  const signal = AbortSignal.timeout(100);
  await expect(runExecPlugin(plugin("setInterval(() => {}, 1000)"), {}, { signal })).rejects.toThrow(/ABORT/);
});
