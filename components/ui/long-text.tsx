"use client";

import { type ReactNode, useState } from "react";

/** Text that may run to kilobytes, cut at `limit` characters until asked for. */
export function LongText({ text, limit = 320 }: { text: string; limit?: number }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (text.length <= limit * 1.2) return text;
  return (
    <>
      {whole ? text : `${text.slice(0, limit)}…`}{" "}
      <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)} className="link font-sans">
        {whole ? "Show less" : "Show all"}
      </button>
    </>
  );
}
