import { expect } from "vitest";
import { createSignInLink } from "../../src/accounts/sign-in-links.ts";
import { expectAccessible, press, screenshot, test } from "../support/browser.ts";

test("a link signs in once", async ({ app, ada, browse }) => {
  const link = await createSignInLink(app.inner.workspace, ada.user);
  const page = await browse(app);
  await page.goto(link);
  await press(page, "Sign in");
  expect(await page.getByRole("banner").textContent()).toContain("ada@example.com");
  await expectAccessible(page);
  await screenshot(page, "signed-in");

  await press(page, "Sign out");
  expect(await page.getByRole("status").textContent()).toBe("You are signed out.");
  await page.goto(link);
  expect(await page.getByRole("main").textContent()).toContain("has been used");
  expect((await (await browse(app, ada)).goto("/nowhere")).status()).toBe(404);
});
