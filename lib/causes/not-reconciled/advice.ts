import { caution, type Draft, look, safe } from "@/lib/diagnosis/advice/draft";
import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { describe, get, getAll, isName, onObject, podLogs, scaleUp, show } from "@/lib/diagnosis/advice/kubectl";
import { type Case, withEvidence } from "@/lib/diagnosis/advisor";
import { listOf, unique } from "@/lib/diagnosis/prose";
import { describeRef } from "@/lib/model/ref";
import { type Controller, evidence, investigate, workloadAtFault } from "./checks";

function watchMore({ ref, idle, managedBy }: Controller, { subjects }: Case): Draft {
  const { namespaces = [], name = "", container } = idle?.setting ?? {};
  const missing = unique(subjects.flatMap(({ ref }) => ref.namespace ?? []));
  const wanted = unique([...namespaces, ...missing]);
  const isVariable = isName(name) && isName(container) && wanted.every(isName);
  return caution({
    title: `Have ${describeRef(ref)} watch ${listOf(missing) || "that namespace"} too`,
    detail: `It ${idle?.detail}. Changing that restarts it, and it then needs its rights in each namespace. If it takes only one namespace, move ${namesOf(subjects)} there, or run another copy.`,
    commands: [isVariable ? onObject(["set", "env"], ref, ["-c", container, `${name}=${wanted.join()}`]) : show(ref)],
    managedBy,
  });
}

function restart({ ref }: Controller, detail: string): Draft {
  return caution({
    title: `Restart ${describeRef(ref)}`,
    detail,
    commands: [onObject(["rollout", "restart"], ref, [])],
  });
}

function wake(controller: Controller, found: Case): Draft[] {
  const { ref, idle, managedBy } = controller;
  const [name, waiting] = [describeRef(ref), namesOf(found.subjects)];
  switch (idle?.reason) {
    case "scaled-to-zero": {
      const detail = `It is scaled to 0, and ${waiting} must wait for it. Make sure that nobody stopped it on purpose: it acts on every change that was made meanwhile.`;
      return [caution({ title: `Scale ${name} up again`, detail, commands: scaleUp(ref), managedBy })];
    }
    case "crashing": {
      const detail = `It ${idle.detail}. The end of its last run says why.`;
      return [
        safe({
          title: `Stop ${name} from crashing`,
          detail,
          commands: [podLogs(idle.pod, idle.container, "--previous")],
        }),
      ];
    }
    case "not-ready":
      return [
        safe({
          title: `Get a pod of ${name} running`,
          detail: "None is ready, and the events say why.",
          commands: [describe(idle.pod ?? ref)],
        }),
      ];
    case "not-leader":
      return [
        safe({
          title: `Stop whatever holds the Lease of ${name}`,
          detail: `It ${idle.detail}. A copy that runs elsewhere, or has hung, keeps the replicas standing by. One of them takes over once that has stopped and the Lease has run out.`,
          commands: [show(idle.lease)],
        }),
      ];
    case "other-namespaces":
      return [watchMore(controller, found)];
    case "not-allowed": {
      const detail = `It ${idle.detail}, so it was probably installed for other namespaces. Add this one in its chart or manifests, which makes the roles that it needs, or move ${waiting} to one that it serves.`;
      return [safe({ title: `Let ${name} work here`, detail, commands: [show(ref)], managedBy })];
    }
    case undefined:
      return [
        look({
          title: `Find out why ${name} passes over ${waiting}`,
          detail:
            "It is running. It may be limited to other namespaces, labels or classes, or all its workers may be busy. Compare this object with one that it has reconciled, and read its log.",
          commands: [show(found.subjects[0]?.ref), podLogs(ref, undefined, "--all-containers")],
        }),
        restart(
          controller,
          "If its log has stopped and nothing limits it, a worker or a watch has hung. A restart reads every object afresh, and breaks off whatever it is doing.",
        ),
      ];
  }
}

/** Where the controller's workload was not found, or may not be seen. */
function findController({ record, subjects }: Case): Draft {
  const { culprit, facts } = record;
  const workload = workloadAtFault(record);
  if (workload) {
    return safe({
      title: `Get ${describeRef(workload)} working again`,
      detail: `It is in charge of ${namesOf(subjects)}. Check that it exists and has a ready pod, and that it watches this namespace.`,
      commands: [describe(workload)],
    });
  }
  if (facts.variant === "provisioner") {
    return safe({
      title: `Install the provisioner${culprit?.type === "Provisioner" ? ` ${culprit.name}` : ""}, or use a class that has one`,
      detail: `A StorageClass only names its provisioner, which is installed separately. The class of ${namesOf(subjects, "a claim")} cannot be changed, but a PersistentVolume of that class also binds it.`,
      commands: [
        getAll({ kind: "storageclasses", clusterScoped: true }),
        getAll({ kind: "csidrivers", clusterScoped: true }),
      ],
    });
  }
  return safe({
    title: `Run the controller for ${namesOf(subjects)}`,
    detail:
      "A definition outlives its controller. If that was uninstalled, or runs outside the cluster, start it again. The field managers of other objects of this kind say what it is called.",
    commands: [get(subjects[0]?.ref, "-o", "yaml", "--show-managed-fields")],
  });
}

export const advisor = withEvidence(evidence, {
  investigate,
  advise: (found) => (found.evidence?.controller ? wake(found.evidence.controller, found) : [findController(found)]),
});
