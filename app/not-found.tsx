import type { ReactNode } from "react";
import { Missing } from "@/components/shell/missing";

export default function PageNotFound(): ReactNode {
  return <Missing title="Page not found">Retrace has no page at this address. The link may be incomplete.</Missing>;
}
