"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { createPortal } from "react-dom";

function NavigationProgress(): ReactNode {
  if (!useLinkStatus().pending) return null;
  return createPortal(
    <div className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-advance bg-accent" />,
    document.body,
  );
}

/** Every page is rendered on demand, so prefetching a list's links would only load the server. */
export function Link({ children, ...rest }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...rest}>
      {children}
      <NavigationProgress />
    </NextLink>
  );
}
