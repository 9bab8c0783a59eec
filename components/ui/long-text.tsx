"use client";

import { type ComponentType, type ReactNode, useState } from "react";

interface LongTextProps {
  text: string;
  limit?: number;
  /** Renders the part that is shown. */
  as?: ComponentType<{ text: string }>;
}

const Plain = ({ text }: { text: string }): ReactNode => text;

/** Text that may run to kilobytes, cut near `limit` characters until asked for. */
export function LongText({ text, limit = 320, as: Text = Plain }: LongTextProps): ReactNode {
  const [whole, setWhole] = useState(false);
  if (text.length <= limit * 1.3) return <Text text={text} />;
  return (
    <>
      <Text text={whole ? text : `${text.slice(0, limit).replace(/\s\S{0,20}$/, "")}…`} />{" "}
      <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)} className="link font-sans">
        {whole ? "Show less" : "Show all"}
      </button>
    </>
  );
}
