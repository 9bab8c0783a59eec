"use client";

import { Search } from "lucide-react";
import {
  type KeyboardEvent,
  type KeyboardEventHandler,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { Kbd } from "./kbd";
import { useShortcuts } from "./use-shortcuts";

const TYPING_PAUSE = 200;

interface SearchFieldProps {
  label: string;
  placeholder: string;
  value: string;
  /** Called when typing pauses. */
  onChange(value: string): void;
  onKeyDown?: KeyboardEventHandler;
}

/** The page's search box, which `/` focuses. */
export function SearchField({ label, placeholder, value, onChange, onKeyDown }: SearchFieldProps): ReactNode {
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
        onKeyDown={(event) => (event.key === "Escape" ? leave(event) : onKeyDown?.(event))}
        className="field peer w-full pl-8 text-ellipsis -outline-offset-1"
      />
      <span className="pointer-events-none absolute right-2 hidden sm:peer-placeholder-shown:flex">
        <Kbd>/</Kbd>
      </span>
    </search>
  );
}
