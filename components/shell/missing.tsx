import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

export function Missing({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const back = (
    <Link href="/" className={buttonStyle({ variant: "primary" })}>
      See current incidents
    </Link>
  );
  return (
    <EmptyState page icon={Unlink} title={title} actions={back}>
      {children}
    </EmptyState>
  );
}
