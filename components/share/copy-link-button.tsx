import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { useShareableLink } from "./use-shareable-link";

export function CopyLinkButton({ small }: { small?: boolean }): ReactNode {
  return <CopyButton small={small} icon={Link2} label="Copy link" text={useShareableLink()} />;
}
