import { Hono } from "hono";
import { afterEach, expect, test, vi } from "vitest";
import { UserError } from "@/lib/model/errors";
import { startPages } from "./pages";

// This folder has neither the pages' source nor their build.
vi.mock("./package-root", () => ({ PACKAGE_ROOT: import.meta.dirname }));
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["1", /works only in a clone/],
  ["", /have not been built/],
])("with RETRACE_DEV=%j, missing pages are explained", async (dev, why) => {
  vi.stubEnv("RETRACE_DEV", dev);
  const starting = startPages(new Hono(), { hostname: "127.0.0.1", port: 0 });
  await expect(starting).rejects.toThrow(UserError);
  await expect(starting).rejects.toThrow(why);
});
