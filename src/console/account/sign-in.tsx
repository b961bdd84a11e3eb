import { z } from "zod";
import { holderOfLink, redeemLink } from "../../accounts/sign-in-links.ts";
import { signIn, signOut } from "../kit/cookies.ts";
import { Button, definePage, definePublicAction, Form, Page } from "../kit/index.ts";

export const signInPage = definePage({
  path: "/sign-in",
  access: "public",
  render: () => <Page title="Sign in" lead="Open your sign-in link." layout="narrow" />,
});

const enterByLink = definePublicAction({
  name: "enter",
  input: z.object({}),
  async run(visit) {
    await signIn(visit, await redeemLink(visit, visit.param("secret")));
    return { redirect: "/" };
  },
});

export const linkPage = definePage({
  path: "/sign-in/:secret",
  access: "public",
  actions: [enterByLink],
  load: (visit) => holderOfLink(visit, visit.param("secret")),
  render: ({ email }) => (
    <Page title="Welcome" lead={`This link signs you in as ${email}, once.`} layout="narrow">
      <Form action={enterByLink}>
        <Button>Sign in</Button>
      </Form>
    </Page>
  ),
});

const leave = definePublicAction({
  name: "sign-out",
  input: z.object({}),
  async run(visit) {
    await signOut(visit);
    return { redirect: "/sign-in", message: "You are signed out." };
  },
});

export const signOutPage = definePage({
  path: "/sign-out",
  access: "public",
  actions: [leave],
  render: () => (
    <Page title="Sign out" layout="narrow">
      <Form action={leave}>
        <Button>Sign out</Button>
      </Form>
    </Page>
  ),
});
