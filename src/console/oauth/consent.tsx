import type { VNode } from "preact";
import { z } from "zod";
import { OAUTH_PATHS } from "../../accounts/oauth/paths.ts";
import { urlsOf } from "../../accounts/oauth/resources.ts";
import type { ConsentRequest, OAuthServer } from "../../accounts/oauth/server.ts";
import { SCOPES, type Scope, scopesWithin } from "../../accounts/scopes.ts";
import { mcpBarrier } from "../../accounts/users.ts";
import { findGateway } from "../../gateway/gateways.ts";
import { NotFound } from "../../platform/errors.ts";
import {
  Button,
  defineAction,
  definePage,
  Fieldset,
  Form,
  Notice,
  Page,
  Radio,
  type Visit,
} from "../kit/index.ts";

const NO_GATEWAY =
  "No gateway at that address is open to you: check the URL, or ask an administrator to add you.";

const MEANINGS: Record<Scope, string> = {
  "radars:read": "Read what you can read, here and in connected servers.",
  "radars:write": "Also add, change and delete content, and run any tool of a connected server.",
  "radars:manage": "Also share, publish and delete radars, and set up their webhooks and feeds.",
};

export function oauthServer({ app }: Visit): Promise<OAuthServer> {
  if (!app.settings.mcpEnabled)
    throw new NotFound("Not found: MCP is switched off on this server.");
  return app.oauth();
}

async function pendingRequest(visit: Visit): Promise<ConsentRequest> {
  return (await oauthServer(visit)).consentRequest(visit.http);
}

/** Why a token would be of no use to this person, if it would not. */
async function obstacleTo(
  { resource }: ConsentRequest,
  { db, actor }: Visit,
): Promise<string | undefined> {
  const gateway = await findGateway(db, resource.gatewayId, actor.user);
  return mcpBarrier(actor.user) ?? (gateway ? undefined : NO_GATEWAY);
}

const allow = defineAction({
  name: "allow",
  input: z.object({ scope: z.enum(SCOPES) }),
  async run(visit, { scope }) {
    const request = await pendingRequest(visit);
    // The page is shown again, and says what is in the way.
    if (await obstacleTo(request, visit)) return undefined;
    return { redirect: await request.approve(visit.actor.user, scope) };
  },
});

const deny = defineAction({
  name: "deny",
  input: z.object({}),
  run: async (visit) => ({ redirect: await (await pendingRequest(visit)).deny() }),
});

export const consentPage = definePage({
  path: `${OAUTH_PATHS.consent}/:request`,
  access: "person",
  actions: [allow, deny],
  async load(visit) {
    const request = await pendingRequest(visit);
    visit.allowFormRedirect();
    return { request, obstacle: await obstacleTo(request, visit) };
  },
  render: ({ request, obstacle }, { actor, appUrl }) => (
    <Page
      title={`Authorise ${request.clientName}?`}
      lead={`It asks to act as ${actor.user.email}.`}
      layout="narrow"
    >
      <Particulars request={request} appUrl={appUrl} />
      {obstacle ? <Notice tone="danger">{obstacle}</Notice> : <Approval asked={request.scope} />}
      <Form action={deny}>
        <Button variant="plain">Deny</Button>
      </Form>
    </Page>
  ),
});

function Particulars({ request, appUrl }: { request: ConsentRequest; appUrl: string }): VNode {
  return (
    <dl class="particulars">
      <dt>Named by</dt>
      <dd>{request.publisher ?? "itself, unverified"}</dd>
      <dt>Access goes to</dt>
      <dd>
        <strong>{request.returnsTo}</strong>
      </dd>
      <dt>For use at</dt>
      <dd>
        {urlsOf(request.resource, appUrl).map((url) => (
          <div key={url}>{url}</div>
        ))}
      </dd>
    </dl>
  );
}

function Approval({ asked }: { asked: Scope }): VNode {
  return (
    <Form action={allow}>
      <Fieldset legend="The most it may do">
        {scopesWithin(asked).map((scope) => (
          <Radio
            key={scope}
            name="scope"
            value={scope}
            label={scope}
            hint={MEANINGS[scope]}
            checked={scope === asked}
          />
        ))}
      </Fieldset>
      <p class="muted small">
        Allow it only if you have just connected this client yourself. You can revoke it in
        Settings, under Connections.
      </p>
      <Button>Allow</Button>
    </Form>
  );
}
