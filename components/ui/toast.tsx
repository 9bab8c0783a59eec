"use client";

import { type ReactNode, useEffect, useState } from "react";

const SHOWN_FOR = 2500;
const EVENT = "retrace-toast";

/** For an action that leaves nothing on the page to show its outcome on. */
export function showToast(text: string): void {
  window.dispatchEvent(new CustomEvent(EVENT, { detail: text }));
}

export function Toast(): ReactNode {
  const [text, setText] = useState("");
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    function show(event: Event): void {
      setText((event as CustomEvent<string>).detail);
      clearTimeout(timer);
      timer = setTimeout(() => setText(""), SHOWN_FOR);
    }
    window.addEventListener(EVENT, show);
    return () => window.removeEventListener(EVENT, show);
  }, []);
  return (
    <div aria-live="polite" className="pointer-events-none fixed inset-x-0 bottom-6 z-50 flex justify-center">
      {text && <p className="rounded-md bg-ink px-3 py-1.5 font-medium text-surface shadow-float">{text}</p>}
    </div>
  );
}
