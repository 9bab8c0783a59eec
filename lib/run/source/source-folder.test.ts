import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { SourceFolder } from "./source-folder";

const top = realpathSync(mkdtempSync(join(tmpdir(), "retrace-source-")));
const root = join(top, "my project");
afterAll(() => rmSync(top, { recursive: true }));

const numbered = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`).join("\n");
const FILES = {
  "go.mod": "module example.com/kiln\n",
  "internal/controller/controller.go": numbered.replace("line 3", 'log.Error(err, "Could not fire the kiln")'),
  "handlers.py": numbered,
  "src/reconcile.rs": numbered,
  "src/main/java/io/kiln/Oven.java": numbered,
  "a/twin.py": numbered,
  "b/twin.py": numbered,
  ".env": numbered,
  ".venv/lib/kopf.py": numbered,
  "vendor/lib/lib.go": numbered,
  "../outside.go": numbered,
  "../my project too/near.go": numbered,
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
symlinkSync(join(top, "outside.go"), join(root, "link.go"));
symlinkSync(top, join(root, "up"));
symlinkSync(join(root, ".env"), join(root, "env.go"));

const framesIn = (raw, failedAt = null) => new SourceFolder(root, "edit://{path}#{line}").framesIn(raw, failedAt);
const placesIn = async (raw) => (await framesIn(raw)).map(({ path, line }) => `${path}:${line}`);
const OWN = "internal/controller/controller.go";

it("gives the lines around a frame, a link to it, and whether the file has changed since", async () => {
  expect(await framesIn(`main.f()\n\t${root}/${OWN}:19 +0x1d`, 0)).toEqual([
    {
      path: OWN,
      line: 19,
      firstLine: 15,
      lines: ["line 15", "line 16", "line 17", "line 18", "line 19", "line 20"],
      editorUrl: `edit://${top}/my%20project/${OWN}#19`,
      editedSince: true,
    },
  ]);
  expect(await framesIn(`\t${root}/${OWN}:19`, Date.now() + 1000)).toMatchObject([{ editedSince: false }]);
});

it.each([
  [
    "a stack inside JSON",
    JSON.stringify({ stacktrace: `f\n\t${root}/${OWN}:9\ng\n\t${root}/${OWN}:2` }),
    [`${OWN}:9`, `${OWN}:2`],
  ],
  ["a Go build with -trimpath", `\texample.com/kiln/${OWN}:9 +0x1`, [`${OWN}:9`]],
  ["zap's caller", '{"caller":"controller/controller.go:3","msg":"Could not fire the kiln"}', [`${OWN}:3`]],
  ["klog's caller", 'E0504 10:00:00.000000 1 controller.go:3] "Could not fire the kiln"', [`${OWN}:3`]],
  [
    "a traceback, innermost first",
    `File "${root}/handlers.py", line 2, in a\n  File "handlers.py", line 8, in b`,
    ["handlers.py:8", "handlers.py:2"],
  ],
  ["Rust", "thread 'main' panicked at src/reconcile.rs:4:9:", ["src/reconcile.rs:4"]],
  ["Java", "\tat io.kiln.Oven$Door.open(Oven.java:6)", ["src/main/java/io/kiln/Oven.java:6"]],
])("finds %s", async (_, raw, places) => {
  expect(await placesIn(raw)).toEqual(places);
});

it.each([
  ["a library's file with the same ending", `\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v1/pkg/${OWN}:3`],
  ["a library's caller with the same name", 'E0504 10:00:00.000000 1 controller.go:3] "Reconciler error"'],
  ["another package's class", "\tat io.other.Oven.open(Oven.java:6)"],
  ["a name that two files have", 'File "twin.py", line 2'],
  ["a line past the end", `\t${root}/${OWN}:21`],
  ["dependencies", `\t${root}/vendor/lib/lib.go:1\nFile "${root}/.venv/lib/kopf.py", line 1`],
  ["a way out by ..", `\t${root}/../outside.go:1\n../outside.go:1\nexample.com/kiln/../outside.go:1`],
  [
    "a way out by a link",
    `\t${root}/link.go:1\n\t${root}/up/outside.go:1\nlink.go:1\nexample.com/kiln/up/outside.go:1`,
  ],
  ["a folder whose name begins alike", `\t${root} too/near.go:1`],
  ["what is not source", `File "${root}/.env", line 1\n\t${root}/env.go:1\nFile "${root}/go.mod", line 1`],
])("shows nothing for %s", async (_, raw) => {
  expect(await placesIn(raw)).toEqual([]);
});
