import { SECOND } from "@/lib/model/time";

/** Longer than a sign-in or sign-out can take, but finite, since the user can stop a navigation. */
const TIME_TO_LEAVE = 30 * SECOND;

let leavingUntil = 0;

/** A second navigation would cancel the one that is under way. */
function leaveFor(path: string): void {
  if (Date.now() < leavingUntil) return;
  leavingUntil = Date.now() + TIME_TO_LEAVE;
  location.assign(`${path}?next=${encodeURIComponent(location.pathname + location.search)}`);
}

// A tab that stayed would ask the provider, which still knows the person and would sign them straight back in.
const otherTabs = typeof window === "undefined" ? undefined : new BroadcastChannel("retrace-sign-out");
otherTabs?.addEventListener("message", () => leaveFor("/auth/signed-out"));

/** For the sign-out form, which leaves the page by itself. */
export function announceSignOut(): void {
  leavingUntil = Date.now() + TIME_TO_LEAVE;
  otherTabs?.postMessage(null);
}

export function signInAgain(): void {
  leaveFor("/auth/login");
}
