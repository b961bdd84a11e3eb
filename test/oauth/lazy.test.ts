import { expect, vi } from "vitest";
import { test } from "../support/app.ts";

const loaded = vi.hoisted(() => vi.fn());
vi.mock("oidc-provider", (original) => {
  loaded();
  return original();
});

test("the provider is loaded only when a client asks for it", async ({ app, ada }) => {
  await ada.call("whoami");
  const headers = { Authorization: "Bearer unknown" };
  expect((await fetch(`${app.url}/mcp`, { method: "POST", headers })).status).toBe(401);
  await app.runJobs();
  expect(loaded).not.toHaveBeenCalled();

  await fetch(`${app.url}/.well-known/oauth-authorization-server`);
  expect(loaded).toHaveBeenCalledOnce();
});
