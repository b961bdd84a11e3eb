import { z } from "zod";
import { enterByPassword } from "../../accounts/sign-in.ts";
import { signIn, signOut } from "../kit/cookies.ts";
import {
  Button,
  definePage,
  definePublicAction,
  Field,
  Form,
  Page,
  type PublicVisit,
  Redirect,
} from "../kit/index.ts";

/** Plenty for an address and a password. Anyone may send these forms. */
export const SIGN_IN_BODY_LIMIT = 16 * 1024;

/** The page that sent the visitor here. Only its path is used, so it cannot be another site's. */
function destination({ query, appUrl }: PublicVisit): string {
  const next = URL.parse(query.get("next") ?? "/", appUrl);
  if (next?.origin !== new URL(appUrl).origin) return "/";
  return next.pathname.replace(/^\/+/, "/") + next.search;
}

const enter = definePublicAction({
  name: "enter",
  input: z.object({ email: z.string().min(1), password: z.string().min(1) }),
  async run(visit, input) {
    await signIn(visit, await enterByPassword(visit, { ...input, from: visit.http.ip }));
    return { redirect: destination(visit) };
  },
});

export const signInPage = definePage({
  path: "/sign-in",
  access: "public",
  bodyLimit: SIGN_IN_BODY_LIMIT,
  actions: [enter],
  load(visit) {
    if (visit.actor && visit.http.method !== "POST") throw new Redirect(destination(visit));
  },
  render: () => (
    <Page title="Sign in" layout="narrow">
      <Form action={enter}>
        <Field name="email" label="Email" type="email" autocomplete="username" autofocus required />
        <Field
          name="password"
          label="Password"
          type="password"
          autocomplete="current-password"
          required
        />
        <Button>Sign in</Button>
      </Form>
      <p class="small">
        <a href="/forgotten">Forgotten it, or never had one?</a>
      </p>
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
  bodyLimit: SIGN_IN_BODY_LIMIT,
  actions: [leave],
  render: () => (
    <Page title="Sign out" layout="narrow">
      <Form action={leave}>
        <Button>Sign out</Button>
      </Form>
    </Page>
  ),
});
