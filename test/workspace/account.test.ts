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
