"use client";

import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { IconButton } from "./button";

interface DialogProps {
  title: string;
  /** Without one, the dialog has no visible header. */
  description?: string;
  onClose(): void;
  className?: string;
  children: ReactNode;
}

export function Dialog({ title, description, onClose, className, children }: DialogProps): ReactNode {
  // Radix returns focus only to its own trigger, and these dialogs also open from the keyboard.
  const opener = useRef(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-scrim p-3 sm:pt-[9vh]">
          <Radix.Content
            className={clsx("card w-full overflow-hidden rounded-xl shadow-float outline-none", className)}
            onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
            {...(description ? {} : { "aria-describedby": undefined })}
          >
            {description ? (
              <div className="flex items-start justify-between gap-4 border-b px-5 py-3.5">
                <div>
                  <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
                  <Radix.Description className="text-muted">{description}</Radix.Description>
                </div>
                <IconButton icon={X} label="Close" onClick={onClose} />
              </div>
            ) : (
              <Radix.Title className="sr-only">{title}</Radix.Title>
            )}
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
