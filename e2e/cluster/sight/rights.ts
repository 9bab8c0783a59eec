import { lab } from "../../support/lab";
import { binding, clusterRole, object, rule } from "../../support/manifests";
import { startNumberedPods } from "../../support/numbered-pods";
import { expect, goTo, type Stage, status } from "./stage";

export async function limitedRights(stage: Stage) {
  const { namespace, remove } = await startNumberedPods("sight-rights", ["steady"]);
  stage.onEnd(remove);
  stage.onEnd(() => lab.kubectl(["delete", "clusterrole", namespace]));
  await lab.apply([
    clusterRole(namespace, [rule("", ["pods"], ["get", "list", "watch"])]),
    ...["viewer", "pods-only", "nobody"].map((name) => object("v1", "ServiceAccount", `${namespace}/${name}`)),
    binding(`${namespace}/viewer`, "view", `${namespace}/viewer`),
    binding(`${namespace}/pods-only`, namespace, `${namespace}/pods-only`),
  ]);
  async function openAs(account: string, path: string) {
    const kubeconfig = await lab.kubeconfigFor(`${namespace}/${account}`);
    await lab.kubectl(["--kubeconfig", kubeconfig, "config", "set-context", "--current", `--namespace=${namespace}`]);
    return stage.open((await stage.serve(["--kubeconfig", kubeconfig])).url + path);
  }

  const viewer = await openAs("viewer", "/sources");
  await expect(status(viewer, "Connection")).toHaveText("Partly hidden");
  await expect(status(viewer, "State of lab")).toContainText(`outside ${namespace}, so other namespaces are hidden`);
  await expect(viewer.getByRole("listitem").getByRole("img", { name: "Live" })).toHaveCount(0);
  await goTo(viewer, "Events");
  await expect(status(viewer, "Stream")).toHaveText("Partly hidden");
  await goTo(viewer, "Logs");
  await expect(viewer.getByRole("log")).toContainText("line-");
  await expect(status(viewer, "Stream")).toHaveText("Live");

  const podsOnly = await openAs("pods-only", "/logs");
  await expect(podsOnly.getByRole("main")).toContainText(/You may not see these.*grant get on pods\/log/);
  await expect(status(podsOnly, "Stream")).toHaveText("Not reading");
  await goTo(podsOnly, "Events");
  await expect(podsOnly.getByRole("main")).toContainText("You may not see these. Not allowed to list events");

  const nobody = await openAs("nobody", "/");
  await expect(nobody.getByRole("main")).toContainText("These credentials may not read anything");
  await expect(status(nobody, "Connection")).toHaveText("Not reading");
  await goTo(nobody, "Controllers");
  await expect(nobody.getByRole("main")).toContainText("No controller can be seen");
}
