import { createNamespaces } from "../../support/faults";
import { lab } from "../../support/lab";
import { CONTAINER, namespace, object, workload } from "../../support/manifests";
import { expect, goTo, type Stage } from "./stage";

const NAME = "kiln-operator";
/** The lab's one image under another name, so that the sidecar's can be told from the controller's. */
const SIDECAR_IMAGE = "docker.io/lab/busybox:latest";

export async function controllersByWorkload(stage: Stage) {
  const home = `sight-controllers-${Date.now().toString(36)}`;
  const kubectl = (...args: string[]) => lab.kubectl(["-n", home, ...args]);
  const allowPods = (pods: number) =>
    lab.apply(object("v1", "ResourceQuota", `${home}/pods`, { spec: { hard: { pods } } }));
  const saying = (name: string) => ({ ...CONTAINER, name, command: ["sh", "-c", "echo started; sleep 3600"] });
  await createNamespaces(namespace(home));
  stage.onEnd(() => lab.kubectl(["delete", "namespace", home, "--wait=false"]));
  await allowPods(1);
  await kubectl("wait", "--for=jsonpath={.status.hard.pods}=1", "resourcequota/pods");
  const containers = [{ ...saying("shipper"), image: SIDECAR_IMAGE }, saying("manager")];
  await lab.apply(workload("Deployment", `${home}/${NAME}`, { replicas: 3, pod: { containers } }));

  const retrace = await stage.serve(["--kubeconfig", lab.kubeconfig, "-n", home]);
  const page = await stage.open(`${retrace.url}/controllers`);
  const row = page.getByRole("row", { name: NAME });
  await expect(row.getByRole("cell", { name: "1 of 3" })).toHaveClass(/text-danger/);
  expect(await kubectl("get", "deployment", NAME)).toContain("1/3");
  await kubectl("set", "image", `deployment/${NAME}`, "manager=lab/kiln:2");
  await expect(row.getByText(/lab\//)).toHaveText(["lab/kiln:2", CONTAINER.image, SIDECAR_IMAGE]);

  await row.getByRole("link", { name: `Logs of ${NAME}` }).click();
  for (const name of ["manager", "shipper"]) await expect(page.getByRole("log")).toContainText(`${name}started`);

  await goTo(page, "Controllers");
  await row.getByRole("link", { name: NAME, exact: true }).click();
  const replicas = page.getByRole("region", { name: "Replicas" });
  await expect(replicas).toContainText("1 of 3 ready");
  await allowPods(0);
  await kubectl("delete", "pods", "--all");
  await expect(replicas).toContainText(/0 of 3 ready.*No pod is running/);
  expect(await kubectl("get", "deployment", NAME)).toContain("0/3");

  await page.getByRole("link", { name: "See why" }).click();
  await expect(page).toHaveURL(/\/resource\?/);
  await expect(page.getByRole("main")).toContainText(/quota/i);
  await page.goBack();
  await expect(replicas).toBeVisible();

  await kubectl("delete", "deployment", NAME);
  await expect(page.getByRole("main")).toContainText(`No controller ${home}/${NAME} is being followed`);
}
