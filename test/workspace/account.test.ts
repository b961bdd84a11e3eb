import { expect } from "vitest";
import { test } from "../support/app.ts";

test("whoami reports the account and every scope within the token's", async ({ app, ada }) => {
  const writer = await app.connect(ada, { scope: "radars:write" });

  expect(await writer.call("whoami")).toEqual({
    id: ada.user.id,
    email: "ada@example.com",
    name: "ada",
    isAdmin: false,
    appUrl: app.url,
    scopes: ["radars:read", "radars:write"],
    agent: null,
    voice: null,
  });
});

test("list_capabilities names exactly the tools that are listed", async ({ app, ada }) => {
  const reader = await app.connect(ada, { scope: "radars:read" });

  const { features, personOnly } = await reader.call("list_capabilities");

  const tools = features.flatMap((feature) => feature.tools);
  expect(tools.map(({ name }) => name)).toEqual(await reader.toolNames());
  expect(tools).toContainEqual({ name: "delete_radar", scope: "radars:manage" });
  expect(personOnly).toContainEqual({
    act: expect.stringContaining("tokens"),
    where: expect.stringContaining("radar-mcp token"),
  });
});
