"use client";

import { Check, Copy, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";
import { copyText } from "./clipboard";

const OUTCOMES = { copied: { icon: Check, text: "Copied" }, failed: { icon: X, text: "Could not copy" } };

type CopyButtonProps = Omit<ComponentProps<typeof Button>, "children"> & {
  /** A function where the text depends on the moment of the click. */
  text: string | (() => string);
  label: string;
};

export function CopyButton({ text, label, icon = Copy, ...rest }: CopyButtonProps): ReactNode {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 1600);
    return () => clearTimeout(timer);
  }, [outcome]);

  function copy(): void {
    copyText(typeof text === "string" ? text : text()).then(
      () => setOutcome("copied"),
      () => setOutcome("failed"),
    );
  }

  return (
    <Button icon={outcome ? OUTCOMES[outcome].icon : icon} onClick={copy} {...rest}>
      <span aria-live="polite">{outcome ? OUTCOMES[outcome].text : label}</span>
    </Button>
  );
}
