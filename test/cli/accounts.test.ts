import { expect } from "vitest";
import { test } from "../support/cli.ts";
import { TestClient } from "../support/client.ts";

test("accounts and tokens are managed beside a running server", async ({ cli, app }) => {
  await cli.output("user", "add", " Ada@Example.com", "--name", "Ada L", "--admin");
  const secret = await cli.output(
    "token",
    "create",
    "ADA@example.com",
    "--scope",
    "read",
    "--name",
    "laptop",
  );
  expect(secret).toMatch(/^omr_pat_\S+$/);

  const client = await TestClient.overHttp(`${app.url}/mcp`, secret);
  expect(await client.call("whoami")).toMatchObject({
    email: "ada@example.com",
    name: "Ada L",
    isAdmin: true,
    scopes: ["radars:read"],
  });

  await cli.output("user", "set", "ada@example.com", "--suspend");
  await expect(client.call("whoami")).rejects.toThrow("suspended");
  await cli.output("user", "set", "ada@example.com", "--resume", "--plan", "no-mcp", "--no-admin");
  expect(await cli.output("user", "list")).toMatch(/ada@example.com +Ada L +user +no-mcp +active/);
  await cli.output("user", "set", "ada@example.com", "--plan", "full");

  const listing = await cli.output("token", "list");
  expect(listing).not.toContain(secret);
  await cli.output(
    "token",
    "revoke",
    /(\S+) +ada@example.com +laptop +radars:read/.exec(listing)[1],
  );
  await expect(client.call("whoami")).rejects.toThrow("revoked");
});

test("a token can be revoked by its secret, and goes with its account", async ({
  cli,
  app,
  ada,
  bob,
}) => {
  await cli.output("token", "revoke", ada.token.secret);
  await bob.call("drop", { body: "Mine" });
  await cli.output("user", "remove", bob.user.email);

  for (const client of [ada, bob]) await expect(client.call("whoami")).rejects.toThrow("revoked");
  expect(await app.db.selectFrom("blips").select("id").execute()).toEqual([]);
});

test("a link is printed for any account, at the public address", async ({ cli, app, ada }) => {
  const link = await cli
    .withEnv({ RADAR_PUBLIC_URL: app.url })
    .output("user", "link", "ADA@example.com");
  expect(await (await fetch(link)).text()).toContain(`signs you in as ${ada.user.email}`);

  const { stdout, stderr } = await cli.run(["user", "link", ada.user.email]);
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/sign-in\/\S+\n$/);
  expect(stderr).toContain("RADAR_PUBLIC_URL is not set");
});

test("a mistake is named with its remedy", async ({ cli }) => {
  const mistakes = [
    [["user", "add", "not-an-address"], "is not an email address"],
    [["user", "add", "OWNER@localhost"], "already exists"],
    [["user", "set", "owner@localhost"], "Name a change"],
    [["user", "set", "owner@localhost", "--plan", "gold"], "full, no-mcp"],
    [["user", "remove", "owner@localhost"], "cannot be removed"],
    [["user", "link", "bob@example.com"], '"user list" shows'],
    [["token", "create", "bob@example.com"], '"user list" shows'],
    [["token", "create", "owner@localhost", "--scope", "all"], "read, write or manage"],
    [["token", "revoke", "12"], '"token list" shows'],
  ];
  for (const [args, words] of mistakes) expect(await cli.failure(...args)).toContain(words);
});

test("simultaneous first starts agree on one owner", async ({ cli }) => {
  const listings = await Promise.all([1, 2, 3, 4].map(() => cli.output("user", "list")));
  for (const listing of listings) expect(listing.match(/owner@localhost/g)).toHaveLength(1);
});
