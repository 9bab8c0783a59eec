import { routineWording } from "@/lib/ecosystems/logs";
import type { Disposition } from "@/lib/model/finding";
import type { ErrorText } from "./error-text";
import type { Rule } from "./rule";
import { anyOf } from "./text/patterns";

/** Errors that a healthy cluster prints, however often. */
const HARMLESS = anyOf(
  /requestwatchprogress is disabled|sendinitialevents is forbidden/,
  /failed to (?:update|set) statusupdateneeded/,
  /unexpected items still remain in namespace/,
  /cgroup v1 support is in maintenance mode|invalid capacity 0 on image filesystem/,
  /tls handshake error from \S+ (?:eof|read tcp .{0,120}connection reset)/,
  /watch of \S+ ended with: (?:very short watch|an error on the server \("unable to decode an event)/,
  /watch ended with error.{0,200}(?:very short watch|unable to decode an event)/,
  /unable to decode an event from the watch stream|unexpected eof during watch stream/,
  // If the standard list fails too, that is logged next.
  /falling back to (?:the )?standard list/,
  // The kubelet adds these to the event that says why a pull failed.
  /^error: (?:errimage(?:never)?pull|imagepullbackoff|invalidimagename)$/,
);

/** Races and interruptions, which the next attempt gets past. */
const TRANSIENT = anyOf(
  /informer cache is out of date|stale informer cache|cache is not started|not (?:yet )?synced yet/,
  // A part of the program is still starting.
  /\bnot (?:been |have )?(?:started|completed) yet|\bnot yet (?:been )?started|\bhas yet to (?:be successful|succeed|start)/,
  /failed to sync (?:configmap|secret) cache|"kube-root-ca\.crt" not (?:found|registered)/,
  /falling back to (?:the )?slow path|^unexpected error when reading response body/,
  // The pod garbage collector looks up the node of a pod that has none, or whose node was scaled away.
  /^failed to get node: nodes? "[^"]{0,253}" not found$/,
  /context cancell?ed["'.)\]]*$/,
  // A controller can sync again before its cache has the endpoints or the pod that it has just made.
  /\b(?:endpoints|pods) "[^"]{1,253}" already exists/,
  // The program says that it goes on without what failed.
  /[,;.] (?:ignoring|ignored|(?:continuing|proceeding) anyway)(?::|\.?$)|\((?:ignoring|ignored)\)/,
  /etcdserver: leader changed|http2: (?:server sent goaway|client connection lost)/,
  /\d+\/\d+ nodes are available/,
);

/** Warning events that every starting pod, rollout, new node or new Service can cause for a moment. */
const SETTLING_REASON =
  /^(?:ClusterIPNotAllocated|ProbeWarning|FailedScheduling|FailedMount|FailedAttachVolume|FailedBinding|FailedCreatePodSandBox|FailedKillPod|FailedPreStopHook|NetworkNotReady|NodeNotReady|FailedDaemonPod|FailedToUpdateEndpoint|DependencyNotReady|MinimumReplicasUnavailable|ContainersNotReady|Unschedulable)$/;
const HARMLESS_REASON = /^(?:CgroupV1|InvalidDiskCapacity|DNSConfigForming)$/;

const WATCHING = /failed to (?:list|watch)(?::| \*| \S+, kind=)|listandwatch|watch of \*/;
/** client-go's leader election, before and since it called its lock a lease. */
export const ELECTING = /error (?:retrieving|initially creating) (?:resource lock|lease lock|leader election)/;
const STARTING =
  /failed to wait for .{0,80}caches? to sync|problem running manager|unable to (?:start manager|create controller)|it should be installed before calling start/;

/** A leader's last try at renewing has no time left, and the client's limiter is the first to say so. */
function ranOutOfRenewal({ lower }: ErrorText): boolean {
  return ELECTING.test(lower) && lower.includes("client rate limiter");
}

/** The disposition that the circumstances impose, whatever the cause. */
export function circumstantialDisposition(errorText: ErrorText, { isOutage }: Rule): Disposition | undefined {
  const { lower, speaker, reason = "" } = errorText;
  const known = routineWording(lower, speaker);
  if (known && known !== "notice") return known;
  if (HARMLESS_REASON.test(reason) || HARMLESS.test(lower)) return "harmless";
  if (SETTLING_REASON.test(reason) || TRANSIENT.test(lower)) return "transient";
  if (ranOutOfRenewal(errorText)) return "transient";
  // An API server's restart drops every watch, and informers reconnect by themselves.
  return isOutage && WATCHING.test(lower) ? "transient" : undefined;
}

/** Whether the failure keeps the controller from starting, from leading, or from seeing its objects. */
export function stopsController(errorText: ErrorText, { isOutage }: Rule): boolean {
  const { lower } = errorText;
  if (ranOutOfRenewal(errorText)) return false;
  return WATCHING.test(lower) || STARTING.test(lower) || (ELECTING.test(lower) && !isOutage);
}
