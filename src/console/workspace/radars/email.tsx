import type { VNode } from "preact";
import { z } from "zod";
import { openOwnRadar } from "../../../workspace/access/readable.ts";
import {
  claimUsername,
  configureAddress,
  type EmailSettings,
  emailSettings,
} from "../../../workspace/email/addresses.ts";
import {
  Button,
  Card,
  CodeBlock,
  defineAction,
  definePage,
  Field,
  Form,
  field,
  Notice,
  Switch,
  Time,
} from "../../kit/index.ts";
import { wordList } from "../shared/words.ts";
import { loadRadar, RadarPage } from "./frame.tsx";

const claim = defineAction({
  name: "claim",
  input: z.object({ username: z.string() }),
  async run(visit, input) {
    return `Your username is ${(await claimUsername(visit, input.username)).username}.`;
  },
});

const configure = defineAction({
  name: "configure",
  input: z.object({ enabled: field.checkbox, allowedSenders: wordList }),
  async run(visit, input) {
    await configureAddress(visit, visit.id(), input);
    return "Saved.";
  },
});

export const radarEmailPage = definePage({
  path: "/radars/:id/email",
  access: "person",
  actions: [claim, configure],
  async load(visit) {
    await openOwnRadar(visit, visit.id());
    return { radar: await loadRadar(visit), ...(await emailSettings(visit)) };
  },
  render: ({ radar, username, addresses }, { inboundEmail }) => (
    <RadarPage radar={radar}>
      <Card
        title="Email address"
        lead="Each message that you send or forward to it becomes a blip."
      >
        {!inboundEmail && (
          <Notice tone="warning">
            This server receives no mail until its operator sets a domain for it.
          </Notice>
        )}
        {username ? (
          <Address {...addresses.find(({ radarId }) => radarId === radar.id)} />
        ) : (
          <Form action={claim}>
            <Field
              name="username"
              label="Username"
              hint="It begins each of your addresses, and can never be changed."
              maxLength={32}
              required
            />
            <Button>Claim username</Button>
          </Form>
        )}
      </Card>
    </RadarPage>
  ),
});

function Address({
  address,
  enabled,
  allowedSenders,
  lastReceivedAt,
  lastError,
}: Partial<EmailSettings["addresses"][number]>): VNode {
  return (
    <>
      {address && enabled && <CodeBlock text={address} label="the address" />}
      {lastReceivedAt && (
        <p class="muted">
          The last message arrived <Time at={lastReceivedAt} />.
        </p>
      )}
      {lastError && <p class="fault">{lastError}</p>}
      <Form action={configure}>
        <Switch name="enabled" label="Accept mail on this radar" checked={enabled} />
        <Field
          name="allowedSenders"
          label="Other allowed senders"
          rows={3}
          value={allowedSenders?.join("\n")}
          hint="One address a line. Your own is always allowed."
        />
        <Button>Save</Button>
      </Form>
    </>
  );
}
