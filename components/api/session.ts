// A provider that still knows the person signs them straight back in, so no tab may ask it to after a sign-out.

/** Only the tab that submits the form has it under way. */
let signOut: "under way" | "over" | undefined;

const otherTabs = typeof window === "undefined" ? undefined : new BroadcastChannel("retrace-sign-out");
otherTabs?.addEventListener("message", () => {
  signOut ??= "over";
});

export function announceSignOut(): void {
  signOut = "under way";
  otherTabs?.postMessage(null);
  // The Back button can restore this page as it was, with no sign-out under way.
  addEventListener("pagehide", () => (signOut = "over"), { once: true });
}

export function leaveEndedSession(): void {
  // The sign-out form is already leaving the page, and a second navigation would cancel it.
  if (signOut === "under way") return;
  const next = encodeURIComponent(location.pathname + location.search);
  location.assign(signOut ? "/auth/signed-out" : `/auth/login?next=${next}`);
}
