import { lab } from "../../support/lab";
import { object } from "../../support/manifests";
import { startNumberedPods } from "../../support/numbered-pods";
import { startProxy } from "../../support/proxy";
import { downloadedLines, expect, type Stage, status } from "./stage";

const numbersIn = (lines: string[]) => lines.flatMap((line) => /"line-(\d+)"/.exec(line)?.slice(1).map(Number) ?? []);

function notice(namespace: string, name: string, count: number) {
  const involvedObject = { kind: "ConfigMap", namespace, name };
  const fields = { involvedObject, reason: "Noted", message: name, count, lastTimestamp: new Date().toISOString() };
  return lab.apply(object("v1", "Event", `${namespace}/${name}`, fields));
}

export async function silentRouteAndRestart(stage: Stage) {
  const [scene, proxy] = await Promise.all([startNumberedPods("sight-outage", ["steady"]), startProxy()]);
  stage.onEnd(scene.remove);
  stage.onEnd(proxy.close);
  const { namespace, pods } = scene;
  await notice(namespace, "repeated", 7);
  const flags = ["--kubeconfig", proxy.kubeconfig, "-n", namespace];
  const first = await stage.serve(flags);
  const logsAddress = `${first.url}/logs?namespace=${namespace}&name=steady`;
  const [logs, events] = await Promise.all([stage.open(logsAddress), stage.open(`${first.url}/events`)]);
  const expectEverywhere = (state: string) =>
    Promise.all(
      [logs, events].flatMap((page) =>
        ["Connection", "Stream"].map((name) => expect(status(page, name)).toHaveText(state)),
      ),
    );
  await expect(logs.getByRole("log")).toContainText("line-");
  await expectEverywhere("Live");

  const reconnect = proxy.dropTraffic();
  await Promise.all([expectEverywhere("Not reading"), pods.steady.rotate()]);
  // What is stored of an object is there without the cluster, and its trace says why there is none.
  const resource = await stage.open(`${first.url}/resource?resource=Pod/${namespace}/steady`);
  await expect(resource.getByRole("region", { name: "Trace" })).toContainText("is not being read.");
  await resource.close();
  reconnect();
  await expectEverywhere("Live");

  await logs.getByRole("searchbox").fill("no such line");
  await logs.getByRole("button", { name: "Only matches" }).click();
  await logs.getByRole("button", { name: "Failures" }).click();
  await expect(logs.getByRole("log")).toContainText(/Gap of .*Lines of steady\/manager may be missing/);
  await logs.getByRole("button", { name: "Only matches" }).click();
  const { written, lost } = await pods.steady.tally(first);
  expect(lost).toBeGreaterThan(0);
  await expect(logs.getByText(`${written - lost} lines`, { exact: true })).toBeVisible();
  const lines = await downloadedLines(logs);
  const gapAt = lines.findIndex((line) => line.startsWith("# Gap from "));
  const [before, after] = [numbersIn(lines.slice(0, gapAt)), numbersIn(lines.slice(gapAt))];
  expect(Math.min(...after) - Math.max(...before) - 1).toBe(lost);

  await logs.getByRole("button", { name: "Pause" }).click();
  await first.stop("SIGKILL");
  await expectEverywhere("Reconnecting");
  await stage.serve(flags, { dataDir: first.dataDir, port: first.port });
  await expect(status(logs, "Stream")).toHaveText("Paused");
  expect(await downloadedLines(logs)).toEqual(lines);

  await notice(namespace, "afterwards", 1);
  await expect(events.getByRole("log")).toContainText("afterwards");
  const repeated = (await downloadedLines(events)).filter((line) => line.includes("repeated"));
  expect(repeated).toEqual([expect.stringMatching(/^\d{4}-\S+Z Normal Noted .* \(x7\)$/)]);

  // The pod is silent, and all that it wrote was committed long before the kill.
  const newcomer = await stage.open(logsAddress);
  await expect(newcomer.getByRole("main")).toContainText("Nothing new since Retrace began to read");
}
