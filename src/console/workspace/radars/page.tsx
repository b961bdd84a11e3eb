import { canWrite } from "../../../workspace/access/policy.ts";
import { viewOf } from "../../../workspace/reading/view.ts";
import { definePage } from "../../kit/index.ts";
import { addBlip, COMPOSER_BODY_LIMIT, Composer } from "../blips/composer.tsx";
import { fileBlip } from "../blips/filing.tsx";
import { Markdown } from "../shared/markdown.tsx";
import { decide } from "./architecture.tsx";
import { loadContents } from "./contents.tsx";
import { loadRadar, RadarPage } from "./frame.tsx";

export const radarPage = definePage({
  path: "/radars/:id",
  access: "person",
  bodyLimit: COMPOSER_BODY_LIMIT,
  actions: [addBlip, fileBlip, decide],
  async load(visit) {
    const radar = await loadRadar(visit);
    const view = await viewOf(visit, radar);
    return { radar, ...(await loadContents(visit, view, canWrite(radar) ? "editor" : "viewer")) };
  },
  render: ({ radar, isBoard, filters, blips }) => (
    <RadarPage radar={radar} layout={isBoard ? "wide" : "normal"}>
      <Markdown text={radar.description ?? ""} />
      {canWrite(radar) && <Composer radar={radar} />}
      {filters}
      {blips}
    </RadarPage>
  ),
});
