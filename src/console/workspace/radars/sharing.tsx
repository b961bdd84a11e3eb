import type { VNode } from "preact";
import { z } from "zod";
import { emailAddress } from "../../../accounts/users.ts";
import { ROLES, type Via } from "../../../workspace/access/policy.ts";
import { uuid } from "../../../workspace/fields.ts";
import type { Radar } from "../../../workspace/model.ts";
import {
  publicUrl,
  setVisibility,
  whyUnpublishable,
} from "../../../workspace/sharing/publishing.ts";
import {
  removeRadarMember,
  revokeRadarInvite,
  shareRadar,
} from "../../../workspace/sharing/radar-grants.ts";
import { listRadarMembers } from "../../../workspace/sharing/radar-members.ts";
import {
  Button,
  Card,
  Checkbox,
  CodeBlock,
  Confirm,
  defineAction,
  definePage,
  Form,
  field,
  LinkButton,
  Switch,
} from "../../kit/index.ts";
import { Members, sharedMessage } from "../shared/members.tsx";
import { loadRadar, RadarPage } from "./frame.tsx";

const FIXED: Partial<Record<Via, string>> = { owner: "Primary owner", topic: "Through the topic" };

const share = defineAction({
  name: "share",
  input: z.object({ email: emailAddress, role: z.enum(ROLES) }),
  run: async (visit, input) =>
    sharedMessage(await shareRadar(visit, visit.id(), input), input.email),
});

const remove = defineAction({
  name: "remove",
  input: z.object({ userId: uuid }),
  async run(visit, { userId }) {
    await removeRadarMember(visit, visit.id(), userId);
    return {
      message: "Removed.",
      redirect: userId === visit.actor.user.id ? "/radars" : undefined,
    };
  },
});

const withdraw = defineAction({
  name: "withdraw",
  input: z.object({ email: emailAddress }),
  async run(visit, { email }) {
    await revokeRadarInvite(visit, visit.id(), email);
    return "Invitation withdrawn.";
  },
});

const publish = defineAction({
  name: "publish",
  input: z.object({
    isPublic: field.checkbox,
    allowSearchEngines: field.checkbox,
    rotateLink: field.checkbox,
  }),
  async run(visit, { isPublic, ...rest }) {
    await setVisibility(visit, visit.id(), {
      visibility: isPublic ? "public" : "private",
      ...rest,
    });
    if (rest.rotateLink) return "The old link no longer works.";
    return isPublic ? "The radar is public." : "The radar is private.";
  },
});

export const radarSharingPage = definePage({
  path: "/radars/:id/sharing",
  access: "person",
  actions: [share, remove, withdraw, publish],
  load: async (visit) => ({
    radar: await loadRadar(visit),
    members: await listRadarMembers(visit, visit.id()),
  }),
  render: ({ radar, members }, visit) => (
    <RadarPage radar={radar}>
      <Members
        members={members.map((member) => ({ ...member, fixed: FIXED[member.via] }))}
        manage={radar.role === "owner" ? { roles: ROLES, share, remove, withdraw } : undefined}
      />
      {radar.role === "owner" && <Publishing radar={radar} url={publicUrl(visit, radar)} />}
    </RadarPage>
  ),
});

function Publishing({ radar, url }: { radar: Radar; url: string | null }): VNode {
  const obstacle = whyUnpublishable(radar);
  if (obstacle) return <Card title="Public link" lead={obstacle} />;
  const { allowSearchEngines } = radar;
  return (
    <Card
      title="Public link"
      lead="Whoever has the link can read the blips, their files and their comments, with the writers' names."
    >
      {url && (
        <>
          <CodeBlock text={url} label="the public link" />
          <div class="row">
            <LinkButton href={url} small>
              Open the public page
            </LinkButton>
            <Form
              action={publish}
              hidden={{ isPublic: true, allowSearchEngines, rotateLink: true }}
              inline
            >
              <Confirm question="Replace the link? The present one stops working for good." small>
                Replace the link
              </Confirm>
            </Form>
          </div>
        </>
      )}
      <Form action={publish} hidden={{ rotateLink: false }}>
        <Switch name="isPublic" label="Publish this radar" checked={url !== null} />
        <Checkbox
          name="allowSearchEngines"
          label="Let search engines list it"
          checked={allowSearchEngines}
        />
        <Button>Save</Button>
      </Form>
    </Card>
  );
}
