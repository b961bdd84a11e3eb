import { Model } from "../../src/discovery/model/model.ts";
import { toolText } from "../../src/discovery/search/tool-text.ts";
import { embedTool, textHash } from "../../src/discovery/search/vector-recipe.ts";
import type { ShippedVectors } from "../../src/discovery/search/vector-store.ts";
import { toBytes } from "../../src/discovery/search/vectors.ts";
import { createLog } from "../../src/platform/log.ts";
import { createProgress } from "../../src/platform/progress.ts";
import { DEFAULT_MODEL, readSettings } from "../../src/platform/settings.ts";
import { WORKSPACE_SOURCE } from "../../src/workspace/tools.ts";

export async function embedBuiltInTools(): Promise<ShippedVectors> {
  const log = createLog("info", "plain");
  const settings = readSettings({ ...process.env, RADAR_MODEL: DEFAULT_MODEL });
  const model = new Model(settings.model, log, createProgress(log));
  try {
    await model.start();
    const { embedder } = model;
    if (!embedder) throw new Error(`${DEFAULT_MODEL} did not load.`);

    const tools: ShippedVectors["tools"] = {};
    for (const tool of WORKSPACE_SOURCE.tools) {
      const text = toolText(tool, WORKSPACE_SOURCE.name);
      const vector = toBytes(await embedTool(text, embedder)).toString("base64");
      tools[tool.definition.name] = { textHash: textHash(text), vector };
    }
    return { model: DEFAULT_MODEL, fingerprint: embedder.fingerprint, tools };
  } finally {
    await model.close();
  }
}
