import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { Button } from "@/components/ui/button";

export function LoadDemo({ primary, onLoaded }: { primary?: boolean; onLoaded?(key: string): void }): ReactNode {
  const demo = useAction(async () => {
    const { cluster } = await (await send("POST", "/demo")).json();
    onLoaded?.(cluster.key);
  });
  return (
    <>
      <Button
        variant={primary ? "primary" : "plain"}
        icon={Play}
        disabled={demo.isPending}
        onClick={() => demo.mutate()}
        className="w-fit"
      >
        {demo.isPending ? "Loading the demo…" : "Load the demo"}
      </Button>
      <ErrorNotice error={demo.error} />
    </>
  );
}
