import type { VNode } from "preact";
import { z } from "zod";
import { openAgent } from "../../../workspace/agents/access.ts";
import { addendum, harness, revision } from "../../../workspace/agents/fields.ts";
import type { Profile } from "../../../workspace/agents/model.ts";
import {
  FALLBACK,
  HARNESSES,
  type Setting,
  settingsOf,
} from "../../../workspace/agents/profiles/harnesses.ts";
import {
  deleteProfile,
  profilesOf,
  setProfile,
} from "../../../workspace/agents/profiles/service.ts";
import {
  ActionButton,
  asked,
  Button,
  Card,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  field,
  Select,
} from "../../kit/index.ts";
import { Revision } from "../shared/parts.tsx";
import { AgentPage, canInstruct } from "./frame.tsx";

const NAMES = [FALLBACK, ...HARNESSES];

const save = defineAction({
  name: "save",
  input: z.looseObject({
    harness,
    addendum,
    expectedRevision: field.optional(z.coerce.number().pipe(revision)),
  }),
  async run(visit, { harness, addendum, expectedRevision, ...sent }) {
    // A form sends `true` and `false` as text.
    const settings = Object.fromEntries(
      [...settingsOf(harness)].map(([key, { values }]) => [
        key,
        values?.find((value) => String(value) === sent[key]) ?? sent[key] ?? null,
      ]),
    );
    await setProfile(visit, { agent: visit.id(), harness, settings, addendum, expectedRevision });
    return "Saved.";
  },
});

const remove = defineAction({
  name: "delete",
  input: z.object({ harness }),
  run: async (visit, input) =>
    `Deleted the ${await deleteProfile(visit, { agent: visit.id(), ...input })} profile.`,
});

export const profilesPage = definePage({
  path: "/agents/:id/profiles",
  access: "person",
  actions: [save, remove],
  async load(visit) {
    const agent = await openAgent(visit, visit.id());
    return { agent, profiles: await profilesOf(visit.db, agent) };
  },
  render({ agent, profiles }, visit) {
    const saved = new Map(profiles.map((profile) => [profile.harness, profile]));
    const chosen =
      NAMES.find((name) => name === asked(visit, "harness")) ?? profiles[0]?.harness ?? FALLBACK;
    const offered = NAMES.filter((name) => canInstruct(agent) || saved.has(name));
    return (
      <AgentPage agent={agent}>
        <p class="muted">
          Settings and extra instructions for one client. A client without a profile uses the
          default.
        </p>
        <nav class="row" aria-label="Clients">
          {offered.map((name) => (
            <a
              key={name}
              class="chip"
              href={`?harness=${name}`}
              aria-current={name === chosen || undefined}
            >
              {name} {saved.has(name) && <span class="muted">set</span>}
            </a>
          ))}
        </nav>
        {offered.length > 0 ? (
          <ProfileCard name={chosen} profile={saved.get(chosen)} canEdit={canInstruct(agent)} />
        ) : (
          <EmptyState title="No profiles" icon="sliders" />
        )}
      </AgentPage>
    );
  },
});

interface ProfileProps {
  name: string;
  profile: Profile | undefined;
  canEdit: boolean;
}

function ProfileCard({ name, profile, canEdit }: ProfileProps): VNode {
  const settings = [...settingsOf(name)];
  return (
    <Card
      title={name}
      lead={
        settings.length > 0 &&
        "A permissive value lets the client act without asking. Only the owner can set one, and it reaches nobody else."
      }
      actions={
        canEdit &&
        profile && (
          <ActionButton
            action={remove}
            hidden={{ harness: name }}
            confirm={`Delete the ${name} profile?`}
            small
          >
            Delete
          </ActionButton>
        )
      }
    >
      <Form action={save} hidden={{ harness: name }}>
        <Revision name="expectedRevision" value={profile?.revision} />
        {settings.length > 0 && (
          <div class="columns">
            {settings.map(([key, setting]) => (
              <SettingField
                key={key}
                name={key}
                setting={setting}
                value={String(profile?.settings[key] ?? "")}
                disabled={!canEdit}
              />
            ))}
          </div>
        )}
        <Field
          name="addendum"
          label="Added to the prompt"
          value={profile?.addendum}
          rows={5}
          disabled={!canEdit}
        />
        {canEdit && <Button>Save profile</Button>}
      </Form>
    </Card>
  );
}

function SettingField({
  setting: { values, isPermissive },
  ...control
}: {
  setting: Setting;
  name: string;
  value: string;
  disabled: boolean;
}): VNode {
  if (!values) {
    const hint = isPermissive("Bash(git *)") && "An entry with parentheses is permissive.";
    return <Field {...control} label={control.name} hint={hint} />;
  }
  const options = values.map((value) => ({
    value: String(value),
    label: isPermissive(value) ? `${value} (permissive)` : String(value),
  }));
  return (
    <Select
      {...control}
      label={control.name}
      options={[{ value: "", label: "Not set" }, ...options]}
    />
  );
}
