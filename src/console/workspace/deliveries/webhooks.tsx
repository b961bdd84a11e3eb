import { z } from "zod";
import { oneLine, uuid } from "../../../workspace/fields.ts";
import { tags } from "../../../workspace/tags.ts";
import type { Webhook } from "../../../workspace/webhooks/model.ts";
import {
  createWebhook,
  deleteWebhook,
  type Issued,
  listWebhooks,
  rotateWebhookSecret,
  updateWebhook,
} from "../../../workspace/webhooks/service.ts";
import {
  ActionButton,
  Button,
  Card,
  type Column,
  defineAction,
  definePage,
  Field,
  Form,
  type Outcome,
  Table,
  Time,
} from "../../kit/index.ts";
import { loadRadar, RadarPage } from "../radars/frame.tsx";
import { wordList } from "../shared/words.ts";
import { Health } from "./attempts.tsx";
import { subscriptionsSection } from "./subscriptions.tsx";

function secretUrl(issued: Issued): Outcome {
  const message = "Whoever has this address can add blips. It is shown only now.";
  return { message, secret: issued.secretUrl };
}

const add = defineAction({
  name: "add-webhook",
  input: z.object({ name: oneLine(120), tags: wordList.pipe(tags) }),
  run: async (visit, input) => secretUrl(await createWebhook(visit, visit.id(), input)),
});

const toggle = defineAction({
  name: "toggle-webhook",
  input: z.object({ id: uuid, enabled: z.stringbool() }),
  async run(visit, { id, enabled }) {
    await updateWebhook(visit, id, { enabled });
    return enabled ? "Webhook resumed." : "Webhook paused.";
  },
});

const rotate = defineAction({
  name: "rotate-webhook",
  input: z.object({ id: uuid }),
  run: async (visit, { id }) => secretUrl(await rotateWebhookSecret(visit, id)),
});

const remove = defineAction({
  name: "delete-webhook",
  input: z.object({ id: uuid }),
  async run(visit, { id }) {
    await deleteWebhook(visit, id);
    return "Webhook deleted.";
  },
});

const COLUMNS: Column<Webhook>[] = [
  {
    heading: "Sender",
    cell: ({ name, lastError }) => (
      <>
        <strong>{name}</strong>
        <div class="fault small">{lastError}</div>
      </>
    ),
  },
  {
    heading: "State",
    cell: ({ enabled, lastError }) => <Health isPaused={!enabled} lastError={lastError} />,
  },
  { heading: "Blips", kind: "number", cell: ({ deliveryCount }) => deliveryCount },
  { heading: "Latest", cell: ({ lastDeliveryAt: at }) => (at ? <Time at={at} /> : "None") },
  {
    heading: "Actions",
    kind: "actions",
    cell: ({ id, enabled }) => (
      <div class="row">
        <ActionButton action={toggle} hidden={{ id, enabled: !enabled }} small>
          {enabled ? "Pause" : "Resume"}
        </ActionButton>
        <ActionButton
          action={rotate}
          hidden={{ id }}
          confirm="The present address stops working at once."
          variant="plain"
          small
        >
          Replace address
        </ActionButton>
        <ActionButton
          action={remove}
          hidden={{ id }}
          confirm="Delete this webhook? Its blips stay."
          small
        >
          Delete
        </ActionButton>
      </div>
    ),
  },
];

export const webhooksPage = definePage({
  path: "/radars/:id/webhooks",
  access: "person",
  actions: [add, toggle, rotate, remove, ...subscriptionsSection.actions],
  load: async (visit) => ({
    radar: await loadRadar(visit),
    webhooks: await listWebhooks(visit, visit.id()),
    subscriptions: await subscriptionsSection.show(visit),
  }),
  render: ({ radar, webhooks, subscriptions }) => (
    <RadarPage radar={radar}>
      {!radar.isDropBox && (
        <Card title="Inbound webhooks" lead="Each POST to a secret address becomes a blip.">
          {webhooks.length > 0 && (
            <Table label="Inbound webhooks" rows={webhooks} columns={COLUMNS} />
          )}
          <Form action={add} inline>
            <Field name="name" label="What will send" maxLength={120} required />
            <Field name="tags" label="Tags for its blips" />
            <Button>Add webhook</Button>
          </Form>
        </Card>
      )}
      {subscriptions}
    </RadarPage>
  ),
});
