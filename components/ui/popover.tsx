"use client";

import * as Radix from "@radix-ui/react-popover";
import clsx from "clsx";
import { Check } from "lucide-react";
import type { KeyboardEvent, ReactElement, ReactNode } from "react";

interface PopoverProps extends Pick<Radix.PopoverProps, "open" | "onOpenChange"> {
  label: string;
  trigger: ReactElement;
  className?: string;
  children: ReactNode;
}

const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Choices look like a menu, so the arrow keys move through them as in one. */
function moveThroughChoices(event: KeyboardEvent<HTMLElement>): void {
  const step = ARROW_STEPS[event.key];
  if (!step) return;
  const choices = [...event.currentTarget.querySelectorAll<HTMLElement>(".menu-item")];
  const current = choices.findIndex((choice) => choice.matches(":focus"));
  if (current < 0) return;
  event.preventDefault();
  choices.at((current + step) % choices.length)?.focus();
}

export function Popover({ label, trigger, className, children, ...state }: PopoverProps): ReactNode {
  return (
    <Radix.Root {...state}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onKeyDown={moveThroughChoices}
          className={clsx(
            "card z-40 max-h-(--radix-popover-content-available-height) overflow-y-auto shadow-float outline-none",
            className,
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ChoiceProps {
  chosen?: boolean;
  onChoose(): void;
  children: ReactNode;
}

export function PopoverChoice({ chosen, onChoose, children }: ChoiceProps): ReactNode {
  return (
    <Radix.Close onClick={onChoose} aria-current={chosen} className="menu-item">
      {children}
      {chosen && <Check />}
    </Radix.Close>
  );
}
