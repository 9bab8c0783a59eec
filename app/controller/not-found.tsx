import type { ReactNode } from "react";
import { Missing } from "@/components/shell/missing";

export default function ControllerNotFound(): ReactNode {
  return (
    <Missing title="Controller not found">
      Retrace is not following this controller. It may have been removed, or be hidden from you.
    </Missing>
  );
}
