import type { ClusterReader } from "@/lib/model/cluster";
import type { SourceIntake } from "../cap";
import type { Controller } from "./discovery";

const NAME = "kube-controller-manager";
const ID = "limit/control-plane";
const CONSEQUENCE = "Failures of Deployments, Jobs and other built-in kinds are seen only in their events and status.";

/** Says that the built-in controllers' log is hidden, for as long as no pod of theirs has been seen. */
export class ControlPlaneNotice {
  private state: "unknown" | "hidden" | "seen" = "unknown";

  constructor(
    private readonly reader: ClusterReader,
    private readonly intake: SourceIntake,
  ) {}

  async update(controllers: Controller[]): Promise<void> {
    if (controllers.some(isControllerManager)) {
      if (this.state === "hidden") this.intake.removeSource(ID);
      this.state = "seen";
    }
    if (this.state !== "unknown") return;
    this.state = "hidden";
    const pods = await this.reader.list({ group: "", kind: "Pod" }, { namespace: "kube-system", limit: 1 });
    if (this.state !== "hidden") return;
    const reason =
      pods.state === "unreadable"
        ? "The pods of kube-system cannot be read"
        : "The control plane is managed, or runs outside the cluster's pods";
    const detail = `${reason}, so the log of ${NAME} is hidden. ${CONSEQUENCE}`;
    this.intake.reportSource({ id: ID, type: "limit", name: "control plane", state: "capped", detail, gaps: [] });
  }
}

function isControllerManager({ workload, pods }: Controller): boolean {
  return workload.name === NAME || pods.some(({ containers }) => containers.some(({ name }) => name === NAME));
}
