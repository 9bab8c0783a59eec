"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError({ retry }: { retry(): void }): ReactNode {
  const again = (
    <Button variant="primary" onClick={retry}>
      Try again
    </Button>
  );
  return (
    <EmptyState page icon={CircleAlert} title="This page could not be shown" actions={again}>
      Nothing stored was lost. If it happens again, the server's output or the browser's console says why.
    </EmptyState>
  );
}
