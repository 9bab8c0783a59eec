import type { ReactNode } from "react";
import { Missing } from "@/components/shell/missing";

export default function ResourceNotFound(): ReactNode {
  return (
    <Missing title="Resource not found">
      Retrace has no record of this object. Its history may have expired, or be hidden from you.
    </Missing>
  );
}
