import { type Draft, forAuthor, look, safe } from "@/lib/diagnosis/advice/draft";
import { controllerLogs, controllerPod, describe, podLogs, rollout } from "@/lib/diagnosis/advice/kubectl";
import type { Command } from "@/lib/diagnosis/advice/shell";
import { type Case, type Findings, type Inquiry, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { containerIn, restartsOf, uptimeOf } from "@/lib/diagnosis/live/containers";
import { hasSucceededSince } from "@/lib/diagnosis/live/cron-jobs";
import { topmostOwner } from "@/lib/diagnosis/live/owners";
import { suspectAmong } from "@/lib/diagnosis/logs/last-line-round";
import { describeLastLine, podOf } from "@/lib/diagnosis/logs/wording";
import { countOf, quoted, sentences } from "@/lib/diagnosis/prose";
import { fields, flag, type Of, ref, text } from "@/lib/diagnosis/shape";
import { at, numberAt, textAt } from "@/lib/kube/fields";
import { refOf } from "@/lib/model/cluster";
import { isCommand } from "@/lib/model/command";
import { type IncidentRecord, isCrashLoop } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";
import { formatDuration, MINUTE } from "@/lib/model/time";

const evidence = fields({}, { workload: ref, container: text, outOfMemory: flag, neverStarted: flag });
type Evidence = Of<typeof evidence>;

/** A container in a crash loop is ready for moments, so it has to stay up for this long. */
const STEADY = MINUTE;

/** A kubelet's back-off event is about the pod that crashes, where a log line comes from it. */
function crashingPod(record: IncidentRecord): (Ref & { kind: string }) | undefined {
  const pod = record.resources.findLast(({ ref }) => ref.kind === "Pod")?.ref;
  return pod && isCrashLoop(record) ? { ...pod, kind: "Pod" } : controllerPod(record);
}

async function investigate(inquiry: Inquiry<Evidence>): Promise<Findings<Evidence>> {
  const { record, cluster, now, earlier } = inquiry;
  const podRef = crashingPod(record);
  const exits = record.stopsController || isCrashLoop(record);
  if (!podRef) return { cause: "unknown", checks: [] };
  const title = "The container keeps crashing";
  const lookup = await cluster.get(podRef);
  if (lookup.state === "unreadable") return { cause: "unknown", checks: [unknown(title, lookup.reason)] };
  if (lookup.state === "absent") {
    const owner = earlier?.workload ?? record.resources.at(-1)?.owner;
    if ((await hasSucceededSince(owner, record.lastSeen, cluster)) === false) {
      const check = unknown(title, "Its Job has removed the pod, and no later run has succeeded.");
      return { cause: "blocking", checks: [check], evidence: earlier };
    }
    const workload = earlier?.workload?.kind
      ? await cluster.get({ ...earlier.workload, kind: earlier.workload.kind })
      : undefined;
    const replaced =
      workload?.state === "found" &&
      (numberAt(workload.value, "status.readyReplicas") ?? 0) > 0 &&
      now - (record.lastSeen ?? now) > STEADY;
    const check = replaced
      ? ruledOut(title, "The pod that crashed has been replaced by one that is ready.")
      : unknown(title, `${describeRef(podRef)} no longer exists.`);
    return { cause: replaced && exits ? "gone" : "unknown", checks: [check], evidence: earlier };
  }

  const logging = record.origins.findLast(({ pod }) => pod === podRef.name)?.container;
  const status = containerIn(lookup.value, record.facts.container ?? logging);
  const restarts = restartsOf(status);
  const uptime = uptimeOf(status, now);
  const exit = at(status, "state.terminated") ?? at(status, "lastState.terminated");
  const proof = {
    workload: (await topmostOwner(lookup.value, cluster)).ref ?? refOf(lookup.value),
    container: textAt(status, "name"),
    outOfMemory: textAt(exit, "reason") === "OOMKilled",
    neverStarted: /^(?:StartError|ContainerCannotRun)$/.test(textAt(exit, "reason") ?? ""),
  };
  // An init container that has done its work has exited too.
  const isDone = at(status, "ready") === true && numberAt(status, "state.terminated.exitCode") === 0;
  if (exit && !isDone && uptime < STEADY) {
    const detail = sentences(
      `Container ${proof.container} of ${describeRef(podRef)} has had ${countOf(restarts, "restart")}, and last exited with code ${numberAt(exit, "exitCode")} (${textAt(exit, "reason") ?? "no reason given"}).`,
      proof.neverStarted &&
        `The runtime says ${quoted(textAt(exit, "message")?.split("container process").at(-1)?.replace(/^\W+/, "") ?? "nothing more")}.`,
    );
    return {
      cause: exits ? "blocking" : "unknown",
      checks: [confirmed(title, detail)],
      evidence: proof,
      wasKilled: proof.outOfMemory || proof.neverStarted,
      // A panic in a followed log is its own last line.
      suspect: isCrashLoop(record) ? suspectAmong([lookup.value], proof.container, true) : undefined,
    };
  }
  const check = ruledOut(
    title,
    `${describeRef(podRef)} has ${isDone ? "got past it" : `been running for ${formatDuration(uptime)}`}, after ${countOf(restarts, "restart")}.`,
  );
  // A panic that is recovered restarts nothing, and its bug is still there.
  return { cause: exits && exit ? "gone" : "unknown", checks: [check], evidence: proof, wasKilled: proof.outOfMemory };
}

function crashLoopFixes({ record, evidence: live, fromLastLine = [] }: Case<Evidence>): Draft[] {
  if (fromLastLine.length > 0) return fromLastLine;
  const line = record.diagnosis?.lastLine;
  if (line && live?.outOfMemory) return [];
  return [
    look({
      title: line ? "Find what ends the container" : "Read why the container exits",
      detail: sentences(
        line
          ? `Its log ends with no error. ${describeLastLine(line)}`
          : "The end of the previous container's log says why.",
        line?.state === "completed" && "Code 0 means that its command does not keep running.",
        "Code 137 or 143 with a quiet log is a kill, often by a failed probe. If it began with a rollout, go back to the revision before.",
      ),
      commands: [line ? describe(podOf(line)) : previousLog(record, live), rollout("history", live?.workload)],
    }),
  ];
}

function previousLog(record: IncidentRecord, live: Evidence | undefined): Command | undefined {
  return (
    controllerLogs(record, ...(record.stopsController ? ["--previous"] : [])) ??
    podLogs(crashingPod(record), record.facts.container ?? live?.container, "--previous")
  );
}

function bugFixes({ record, evidence: live }: Case<Evidence>): (Draft | false)[] {
  return [
    // Whoever runs the program from its source has no version to go back to.
    !record.origins.some(isCommand) &&
      safe({
        title: "Upgrade the controller, or go back to the version that worked",
        detail:
          "This is a bug in the controller, and its stack trace is what a report needs. If one object sets it off, take back that object's last change. Do not delete the object: its cleanup may destroy real resources, or crash too.",
        commands: [previousLog(record, live), rollout("history", live?.workload)],
      }),
    forAuthor({
      title: `Fix the crash${record.facts.location ? ` at ${record.facts.location}` : ""}`,
      detail:
        "Start from the first frame in the controller's own code; an optional field that is unset is the usual cause. Recover from panics in Reconcile, so that one object cannot stop the rest.",
    }),
  ];
}

export const advisor = withEvidence(evidence, {
  investigate,

  advise(found) {
    const { record, evidence: live } = found;
    return [
      live?.neverStarted &&
        safe({
          title: "Correct the container's command",
          detail:
            "The program never ran, so it has no log. Check that the image has it at that path, and that it may be executed.",
          commands: [describe(crashingPod(record)), rollout("history", live.workload)],
        }),
      live?.outOfMemory &&
        safe({
          title: "Raise the container's memory limit",
          detail:
            "It was killed for exceeding it. A controller's cache grows with the objects that it watches, and peaks at start-up.",
          commands: [describe(crashingPod(record))],
        }),
      ...(isCrashLoop(record) ? crashLoopFixes(found) : bugFixes(found)),
    ];
  },
});
