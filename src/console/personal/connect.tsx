import type { VNode } from "preact";
import { z } from "zod";
import {
  type AccountOverview,
  beginOAuth,
  countTools,
  finishOAuth,
  LONGEST_VALUE,
  openAccount,
  saveValues,
  tryAgain,
} from "../../gateway/personal/accounts.ts";
import { addresseeOf, connectPath } from "../../gateway/personal/links.ts";
import { problemOf } from "../../gateway/personal/reconnect.ts";
import { type PersonalServer, valueNames } from "../../gateway/personal/server.ts";
import { Refusal } from "../../platform/errors.ts";
import { counted } from "../../platform/text.ts";
import {
  ActionButton,
  Button,
  Card,
  defineAction,
  definePage,
  Field,
  Form,
  field,
  LinkButton,
  Notice,
  Page,
  Redirect,
  type Visit,
} from "../kit/index.ts";
import { Disconnect, disconnectAction } from "./disconnect.tsx";
import { holderOf } from "./holder.ts";

const TRAIL = [{ href: "/settings/connections", label: "Connections" }];

class NotAddressee extends Refusal {
  readonly status = 403;
}

function accountAt(visit: Visit): Promise<AccountOverview> {
  return openAccount(holderOf(visit), visit.param("gateway"), visit.param("server"));
}

/** So that someone who is sent another's link does not take it for a request to them. */
async function addressedAccount(visit: Visit): Promise<AccountOverview> {
  const account = await accountAt(visit);
  if (visit.query.get("for") === addresseeOf(visit.keyring, account)) return account;
  throw new NotAddressee(
    `This link is not for ${visit.actor.user.email}. Your own are under Settings, Connections.`,
  );
}

const save = defineAction({
  name: "save",
  input: z.object({ values: field.list(z.string()) }),
  async run(visit, { values }) {
    await saveValues(holderOf(visit), (await addressedAccount(visit)).server, values);
  },
});

const signIn = defineAction({
  name: "sign-in",
  input: z.object({}),
  async run(visit) {
    const url = await beginOAuth(holderOf(visit), (await addressedAccount(visit)).server);
    // Not a redirect, since `form-action` would have to name each site that the sign-in passes through.
    return {
      show: (
        <p>
          <meta http-equiv="refresh" content={`0;url=${url}`} />
          <a href={url}>Continue to {new URL(url).host}</a>
        </p>
      ),
    };
  },
});

const retry = defineAction({
  name: "retry",
  input: z.object({}),
  async run(visit) {
    await tryAgain(holderOf(visit), (await addressedAccount(visit)).server);
  },
});

export const connectPage = definePage({
  path: "/connect/:gateway/:server",
  access: "person",
  actions: [save, signIn, retry, disconnectAction],
  async load(visit) {
    const tools = await countTools(holderOf(visit), (await addressedAccount(visit)).server);
    // Read again, since the server may just have refused the credential.
    return { account: await accountAt(visit), tools };
  },
  render({ account, tools }, { actor }) {
    const { server, gatewayName, trouble, connectedAt } = account;
    const isOAuth = server.personal.kind === "oauth";
    return (
      <Page
        title={`Connect ${server.name}`}
        lead={`For ${actor.user.email}, on the gateway ${gatewayName}.`}
        trail={TRAIL}
        actions={connectedAt && <Disconnect gatewayId={server.gatewayId} server={server.name} />}
      >
        <Standing account={account} tools={tools} />
        <Card title={isOAuth ? "Your account" : "Your credential"} lead={destinationOf(server)}>
          {server.personal.help && <p>{server.personal.help}</p>}
          {isOAuth ? (
            <ActionButton action={signIn} variant={trouble ? "primary" : "plain"}>
              {trouble ? `Sign in to ${server.name}` : "Sign in again"}
            </ActionButton>
          ) : (
            <ValuesForm account={account} />
          )}
        </Card>
      </Page>
    );
  },
});

function destinationOf({ name, config }: PersonalServer): string {
  const where =
    config.transport === "stdio"
      ? `given only to a ${name} process that runs here for you`
      : `sent only to ${new URL(config.url).host}`;
  return `Access is stored encrypted, and ${where}. Your agents never see it.`;
}

function Standing({ account, tools }: { account: AccountOverview; tools?: number }): VNode | null {
  const { server, trouble } = account;
  if (trouble === "missing") return null;
  if (trouble) {
    return (
      <Notice tone="warning">
        <div class="spread">
          <p>{problemOf(server, trouble)}.</p>
          {trouble === "revoked" && server.personal.kind === "header" && (
            <ActionButton action={retry} small>
              Try it again
            </ActionButton>
          )}
        </div>
      </Notice>
    );
  }
  return tools === undefined ? (
    <Notice tone="warning">
      Your credential is stored, but {server.name} has not listed its tools. Reload this page in a
      moment. If that lasts, check what you gave, or ask an administrator.
    </Notice>
  ) : (
    <Notice tone="success">
      {server.name} is connected, with {counted(tools, "tool")}. You can go back to your agent.
    </Notice>
  );
}

function ValuesForm({ account: { server, connectedAt } }: { account: AccountOverview }): VNode {
  return (
    <Form action={save}>
      {valueNames(server.personal).map((name) => (
        <Field
          key={name}
          name="values"
          type="password"
          label={name.toLowerCase() === "authorization" ? "Token" : name}
          autocomplete="off"
          maxLength={LONGEST_VALUE + 1}
          required
        />
      ))}
      <p>
        <Button>{connectedAt ? "Replace" : "Connect"}</Button>
      </p>
    </Form>
  );
}

/** Where the server's sign-in sends the browser back to. */
export const callbackPage = definePage({
  path: "/connect/:gateway/:server/callback",
  access: "person",
  async load(visit) {
    const account = await accountAt(visit);
    const back = connectPath(visit.keyring, account);
    try {
      await finishOAuth(holderOf(visit), account.server, visit.query);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      visit.http.status = 400;
      return { name: account.server.name, back, refusal: error.message };
    }
    throw new Redirect(back);
  },
  render: ({ name, back, refusal }) => (
    <Page title={`Connect ${name}`} trail={TRAIL}>
      <Notice tone="danger">{refusal}</Notice>
      <p>
        <LinkButton href={back}>Begin again</LinkButton>
      </p>
    </Page>
  ),
});
