/** Types the tutorial's commands into one shell as they are printed, and does in a browser what its prose asks. */
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { incidentLinks, test, visit } from "../support/dashboard";
import { freePort } from "../support/free-port";
import { lab, labSkipReason } from "../support/lab";
import { adaptPodsIn } from "../support/lab-pods";
import { ROOT, temporaryFolder } from "../support/retrace";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const PROMPT = "[ready for more]";
const PATIENT = { timeout: 120_000 };

/** Each block of commands, with the lines that the tutorial says they print. */
function stepsOf(markdown: string) {
  return [...markdown.matchAll(/```sh\n(.*?)```(?:\s*```text\n(.*?)\n```)?/gs)].map(([, commands, printed]) => ({
    commands,
    printed: printed?.split("\n") ?? [],
  }));
}

function openShell() {
  const env = {
    ...process.env,
    ...lab.env,
    XDG_DATA_HOME: temporaryFolder(),
    TMPDIR: temporaryFolder(),
    FORCE_COLOR: undefined,
  };
  const shell = spawn("bash", ["-O", "expand_aliases"], { cwd: ROOT, env, detached: true });
  let screen = "";
  for (const stream of [shell.stdout, shell.stderr]) stream.setEncoding("utf8").on("data", (text) => (screen += text));
  // As at a terminal, Ctrl-C ends the command and not the shell.
  shell.stdin.write(`trap : INT; trap 'echo "[failed with $?]"' ERR\n`);
  const shows = (text: string) => expect.poll(() => screen.replace(/\s+/g, " "), PATIENT).toContain(text);
  return {
    async type({ commands, printed }: ReturnType<typeof stepsOf>[number]) {
      screen = "";
      shell.stdin.write(`${commands}echo '${PROMPT}'\n`);
      for (const line of printed) await shows(line);
    },
    /** Resolves to the statuses of the commands that failed. */
    async prompt() {
      await shows(PROMPT);
      return [...screen.matchAll(/\[failed with (\d+)\]/g)].map(([, status]) => Number(status));
    },
    signal: (signal: NodeJS.Signals) => process.kill(-(shell.pid as number), signal),
  };
}

test("the tutorial works as it is printed", async ({ page, colleague }) => {
  test.setTimeout(480_000);
  // The usual port may be taken, by the Retrace of whoever runs this test.
  const port = await freePort();
  const dashboard = `http://127.0.0.1:${port}`;
  const tutorial = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  const steps = stepsOf(tutorial.replaceAll("--no-open", `$& --port ${port}`).replaceAll(":7420", `:${port}`));
  const restore = await adaptPodsIn("tutorial");
  const shell = openShell();
  const next = async () => {
    await shell.type(steps.shift());
    expect(await shell.prompt()).toEqual([]);
  };
  const nextUntilCtrlC = async (look: () => Promise<void>) => {
    await shell.type(steps.shift());
    await visit(page, dashboard);
    await look();
    await page.goto("about:blank");
    shell.signal("SIGINT");
    expect(await shell.prompt()).toEqual([130]);
  };
  const region = (name: string | RegExp) => page.getByRole("region", { name });

  try {
    await test.step("build it, and start it", async () => {
      await next();
      await next();
      await visit(page, dashboard);
      await expect(region("0 incidents")).toBeVisible();
    });
    await test.step("break it, and read the trace", async () => {
      await next();
      await expect(incidentLinks(page)).toHaveText([/ServiceAccount tutorial\/shop does not exist/]);
      await next();
      await incidentLinks(page).click();
      await expect(region(/What changed before/)).toContainText("serviceAccount");
    });
    await test.step("fix it, and share it", async () => {
      await next();
      await expect(page.getByText("Recovered", { exact: true }).first()).toBeVisible(PATIENT);
      await page.getByRole("button", { name: "Share" }).click();
      await expect(page.getByRole("button", { name: "Download HTML" })).toBeVisible();
      await page.getByRole("button", { name: "Create a snapshot" }).click();
      const link = await page.locator('a[href*="/snapshots/"]').first().getAttribute("href");
      await colleague.goto(new URL(link ?? "", dashboard).href);
      await expect(colleague.getByRole("heading", { level: 1 })).toContainText("ServiceAccount tutorial/shop");
      await Promise.all([page, colleague].map((open) => open.goto("about:blank")));
      await next();
    });
    await test.step("the author's loop", async () => {
      await next();
      await nextUntilCtrlC(async () => {
        await incidentLinks(page).filter({ hasText: "greeter" }).click();
        await expect(
          region(/^Source$/)
            .locator("mark")
            .first(),
        ).toContainText(/^4.*configMap\.data\.name/);
      });
      await nextUntilCtrlC(() => expect(page.getByRole("list", { name: "Fixed" })).toContainText("greeter"));
      await next();
    });
    expect(steps).toEqual([]);
  } finally {
    shell.signal("SIGKILL");
    await lab.kubectl(["delete", "namespace", "tutorial", "--ignore-not-found", "--wait=false"]);
    await restore();
  }
});
