import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN } from "./retrace";

/** The SDK's client, connected to `retrace mcp`. It finds no kubeconfig unless it is given one. */
export async function connectAssistant(flags: string[] = [], env: Record<string, string> = {}, bin = BIN) {
  const client = new Client({ name: "test", version: "1" });
  const args = [bin, "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      env: { KUBECONFIG: "/nonexistent/kubeconfig", ...env },
    }),
  );
  return {
    client,
    /** Rejects with the text of a tool's error. */
    async ask(name: string, input: Record<string, unknown> = {}) {
      const { isError, content } = await client.callTool({ name, arguments: input });
      const [{ text }] = content as [{ text: string }];
      if (isError) throw new Error(text);
      return JSON.parse(text);
    },
  };
}
