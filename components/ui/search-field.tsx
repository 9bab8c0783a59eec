"use client";

import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Kbd } from "./kbd";
import { useShortcuts } from "./use-shortcuts";

const TYPING_PAUSE = 200;

type Keys = Pick<KeyboardEvent, "shiftKey">;

interface SearchFieldProps {
  label: string;
  placeholder: string;
  value: string;
  /** Called when typing pauses, and on Enter. */
  onChange(value: string): void;
  /** Called once `value` is what was typed. */
  onEnter?(keys: Keys): void;
}

/** The page's search box, which `/` focuses. */
export function SearchField({ label, placeholder, value, onChange, onEnter }: SearchFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();
  if (draft === value) setDraft(undefined);
  useShortcuts({ "/": () => input.current?.select() });

  const commit = useEffectEvent(onChange);
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [draft]);

  const [entered, setEntered] = useState<Keys>();
  const announceEnter = useEffectEvent((keys: Keys) => onEnter?.(keys));
  useEffect(() => {
    if (!entered || draft !== undefined) return;
    setEntered(undefined);
    announceEnter(entered);
  }, [entered, draft]);

  function enter({ shiftKey }: Keys): void {
    if (draft !== undefined) onChange(draft);
    setEntered({ shiftKey });
  }

  function leave(event: KeyboardEvent<HTMLInputElement>): void {
    // A browser would also empty the field, and with it the results that the user is leaving it for.
    event.preventDefault();
    event.currentTarget.blur();
  }

  return (
    <search className="relative flex min-w-0 flex-1 basis-72 items-center">
      <Search className="pointer-events-none absolute left-2.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") leave(event);
          if (event.key === "Enter") enter(event);
        }}
        className="field peer w-full pl-8 text-ellipsis -outline-offset-1"
      />
      <span className="pointer-events-none absolute right-2 hidden sm:peer-placeholder-shown:flex">
        <Kbd>/</Kbd>
      </span>
    </search>
  );
}
