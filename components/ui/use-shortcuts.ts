import { useEffectEvent, useLayoutEffect, useRef } from "react";

const CHORD_WINDOW = 1200;

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("input:not([type=checkbox]), textarea, select") !== null;
}

/** Keys are written `j`, `g i` (one after the other) or `mod+k`. Only the last kind works in fields and dialogs. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const chordStartedAt = useRef(Number.NEGATIVE_INFINITY);

  function nameOf(event: KeyboardEvent): string | undefined {
    if (event.metaKey || event.ctrlKey) return `mod+${event.key}`;
    if (event.altKey || isTyping(event.target) || document.querySelector("[role=dialog]")) return undefined;
    const inChord = event.timeStamp - chordStartedAt.current < CHORD_WINDOW;
    chordStartedAt.current = event.key === "g" ? event.timeStamp : Number.NEGATIVE_INFINITY;
    return inChord ? `g ${event.key}` : event.key;
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = shortcuts[nameOf(event) ?? ""];
    if (!action) return;
    event.preventDefault();
    action();
  });

  // Before the page is painted, or a key that is pressed at first sight of it would be lost.
  useLayoutEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
