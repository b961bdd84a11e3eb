import { z } from "zod";
import { updateBlip } from "../../../workspace/blips/edit.ts";
import { isEmail } from "../../../workspace/blips/emails.ts";
import { blipChanges, TITLE_LENGTH, webUrl } from "../../../workspace/blips/fields.ts";
import { openBlip } from "../../../workspace/blips/open.ts";
import { KINDS } from "../../../workspace/model.ts";
import { tags } from "../../../workspace/tags.ts";
import {
  Button,
  Card,
  defineAction,
  definePage,
  Field,
  Form,
  field,
  LinkButton,
  Page,
  Select,
} from "../../kit/index.ts";
import { wordList, wordOptions } from "../shared/words.ts";

const save = defineAction({
  name: "save",
  input: z.object({
    ...blipChanges.pick({ title: true, body: true, kind: true, emailNotes: true }).shape,
    url: field.optional(webUrl),
    tags: wordList.pipe(tags),
  }),
  async run(visit, { title, url = null, ...changes }) {
    const { blip } = await openBlip(visit, visit.id());
    // A title or URL that was left alone may go on following the body.
    await updateBlip(visit, blip.id, {
      ...changes,
      title: title === (blip.title ?? "") ? undefined : title,
      url: url === blip.url ? undefined : url,
    });
    return { message: "Saved.", redirect: `/blips/${blip.id}` };
  },
});

export const editBlipPage = definePage({
  path: "/blips/:id/edit",
  access: "person",
  actions: [save],
  load: (visit) => openBlip(visit, visit.id(), "editor"),
  render: ({ blip, radar }) => (
    <Page title="Edit blip" trail={[{ href: `/radars/${radar.id}`, label: radar.name }]}>
      <Card>
        <Form action={save}>
          {blip.clientName === null && (
            <>
              <Field name="title" label="Title" value={blip.title} maxLength={TITLE_LENGTH} />
              {isEmail(blip) ? (
                <Field
                  name="emailNotes"
                  label="Notes"
                  value={blip.emailNotes}
                  rows={6}
                  hint="An email's own text cannot be changed."
                />
              ) : (
                <Field name="body" label="Text" value={blip.body} rows={14} hint="Markdown." />
              )}
            </>
          )}
          <Field name="url" label="Link" type="url" value={blip.url} />
          <div class="columns">
            <Field
              name="tags"
              label="Tags"
              value={blip.explicitTags.join(", ")}
              hint="Besides the #tags in the text."
            />
            <Select name="kind" label="Kind" options={wordOptions(KINDS)} value={blip.kind} />
          </div>
          <div class="row">
            <Button>Save</Button>
            <LinkButton href={`/blips/${blip.id}`}>Cancel</LinkButton>
          </div>
        </Form>
      </Card>
    </Page>
  ),
});
