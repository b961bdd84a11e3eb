import { z } from "zod";
import { hasPassword } from "../../accounts/passwords.ts";
import { enterByLink } from "../../accounts/sign-in.ts";
import { holderOfLink } from "../../accounts/sign-in-links.ts";
import { requestLink } from "../../accounts/sign-in-mail.ts";
import { emailAddress } from "../../accounts/users.ts";
import { Refusal } from "../../platform/errors.ts";
import { signIn } from "../kit/cookies.ts";
import {
  Button,
  CodeBlock,
  definePage,
  definePublicAction,
  Field,
  Form,
  field,
  Page,
} from "../kit/index.ts";
import { NewPassword } from "./new-password.tsx";
import { SIGN_IN_BODY_LIMIT } from "./sign-in.tsx";

const enter = definePublicAction({
  name: "enter",
  input: z.object({ password: field.optional(z.string()) }),
  async run(visit, { password }) {
    await signIn(visit, await enterByLink(visit, visit.param("secret"), password));
    return { redirect: "/" };
  },
});

export const linkPage = definePage({
  path: "/sign-in/:secret",
  access: "public",
  bodyLimit: SIGN_IN_BODY_LIMIT,
  actions: [enter],
  async load(visit) {
    const user = await holderOfLink(visit, visit.param("secret"));
    return { email: user.email, isKnown: await hasPassword(visit.db, user) };
  },
  render: ({ email, isKnown }) => (
    <Page
      title={isKnown ? "Welcome back" : "Welcome"}
      lead={`This link signs you in as ${email}, once.`}
      layout="narrow"
    >
      <Form action={enter}>
        <NewPassword email={email} optional={isKnown} />
        <Button>Sign in</Button>
      </Form>
    </Page>
  ),
});

const request = definePublicAction({
  name: "request",
  input: z.object({ email: emailAddress }),
  async run(visit, { email }) {
    if (!visit.sendMail) throw new Refusal("This server sends no mail: ask an administrator.");
    await requestLink(visit, { email, from: visit.http.ip });
    return { redirect: "/sign-in", message: `If ${email} has an account, a link is on its way.` };
  },
});

export const forgottenPage = definePage({
  path: "/forgotten",
  access: "public",
  bodyLimit: SIGN_IN_BODY_LIMIT,
  actions: [request],
  render: (_, { sendMail }) => (
    <Page
      title="Get a sign-in link"
      lead="A link signs you in and lets you choose a password."
      layout="narrow"
    >
      {sendMail ? (
        <Form action={request}>
          <Field
            name="email"
            label="Email"
            type="email"
            autocomplete="username"
            autofocus
            required
          />
          <Button>Email me a link</Button>
        </Form>
      ) : (
        <>
          <p>Ask an administrator for one. If you run this server, this command prints it:</p>
          <CodeBlock label="the command" text="radar-mcp user link EMAIL" />
        </>
      )}
      <p class="small">
        <a href="/sign-in">Back to signing in</a>
      </p>
    </Page>
  ),
});
