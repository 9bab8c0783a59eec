import { expect, test } from "vitest";
import { RequestError, UserError } from "@/lib/model/errors";
import { Importer } from "./importer";
import { connectThread } from "./thread-rpc";

test("an upload that is cut off is no internal error", async () => {
  const reset = Object.assign(new Error("aborted"), { code: "ECONNRESET" });
  const upload = new Importer({}).upload("a.log", new ReadableStream({ pull: (sender) => sender.error(reset) }), 0);
  await expect(upload).rejects.toThrow(new UserError("The upload was cut off, so nothing was imported."));
});

test("a request's error keeps its code, and so its HTTP status, between threads", async () => {
  const { port1, port2 } = new MessageChannel();
  connectThread(port1, { fail: () => Promise.reject(new RequestError("busy", "Another import is running.")) });
  const received = await connectThread(port2, {})
    .fail()
    .catch((error) => error);
  port1.close();
  expect(received).toBeInstanceOf(RequestError);
  expect(received.code).toBe("busy");
});
