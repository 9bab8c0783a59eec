import { execFile } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { lab } from "../../support/lab";
import { ROOT, runRetrace, temporaryFolder } from "../../support/retrace";
import { expect, goTo, type Stage, status } from "./stage";

const NAMESPACE = "kube-public";

/** A second lab, whose controller manager is no pod of its own, as on a managed cluster. */
async function startManagedLab(stage: Stage) {
  const dir = `${lab.dir}-west`;
  const env = { ...process.env, LAB_PORT: String(lab.port + 10) };
  const cluster = (action: string) => promisify(execFile)(join(ROOT, "e2e/lab/cluster"), [action, dir], { env });
  stage.onEnd(() => cluster("down"));
  await cluster("up");
  const kubeconfig = join(dir, "admin.kubeconfig");
  rmSync(join(dir, "manifests/kube-controller-manager.yaml"));
  await expect.poll(() => lab.kubectl(["--kubeconfig", kubeconfig, "get", "pods", "-A", "-o", "name"])).toBe("");
  return { kubeconfig, down: () => cluster("down") };
}

function merged(kubeconfigs: Record<string, string>): string {
  const configs = Object.entries(kubeconfigs).map(([name, path]) => ({ name, ...parse(readFileSync(path, "utf8")) }));
  const path = join(temporaryFolder(), "kubeconfig");
  const config = {
    clusters: configs.map(({ name, clusters }) => ({ ...clusters[0], name })),
    users: configs.map(({ name, users }) => ({ ...users[0], name })),
    contexts: configs.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  writeFileSync(path, JSON.stringify(config));
  return path;
}

export async function twoClusters(stage: Stage) {
  const west = await startManagedLab(stage);
  const kubeconfig = merged({ east: lab.kubeconfig, west: west.kubeconfig });
  const flags = ["--kubeconfig", kubeconfig, "--context", "east", "--context", "west", "-n", NAMESPACE];
  const first = await stage.serve(flags);
  const page = await stage.open(`${first.url}/sources`);
  const why = async (...asked: string[]) => (await runRetrace(["why", `namespace/${NAMESPACE}`, ...asked])).stdout;

  await expect(status(page, "State of east")).toHaveText(/^Live/);
  await expect(status(page, "State of west")).toHaveText(/^Partly hidden.*control plane is managed/);
  await expect(status(page, "Connection")).toHaveText("Partly hidden");
  expect(await why("--kubeconfig", west.kubeconfig)).toMatch(/Sight: partly hidden.*control plane is managed/s);

  async function expectWestDown() {
    await expect(status(page, "Connection")).toHaveText("Not reading");
    await expect(status(page, "State of west")).toHaveText(/^Not reading.*refused the connection/);
    await expect(status(page, "State of east")).toHaveText(/^Live/);
    const marks = page.getByRole("region", { name: "west" }).getByRole("img", { name: /Live|Ended/ });
    await expect(marks).toHaveCount(0);
    const metrics = await (await fetch(`${first.url}/metrics`)).text();
    expect(metrics.match(/^retrace_cluster_(up|sight).* 1$/gm)).toEqual([
      'retrace_cluster_up{cluster="east"} 1',
      'retrace_cluster_sight{cluster="east",sight="reading"} 1',
      'retrace_cluster_sight{cluster="west",sight="not-reading"} 1',
    ]);
  }
  await west.down();
  await expectWestDown();

  await first.stop();
  await expect(status(page, "Connection")).toHaveText("Reconnecting");
  await stage.serve(flags, { dataDir: first.dataDir, port: first.port });
  await page.reload();
  await expectWestDown();
  const answer = JSON.parse(await why("--url", first.url, "--json"));
  expect(answer.sight).toBe("not-reading");
  expect(answer.blindSpots).toContainEqual(expect.stringMatching(/^west: .*refused the connection/));

  await goTo(page, "Events");
  await expect(status(page, "Stream")).toHaveText("Live");
  await page.getByLabel("Cluster").selectOption({ label: "west" });
  await expect(status(page, "Stream")).toHaveText("Not reading");
}
