import { stringify as toToml } from "smol-toml";
import { withFrontMatter } from "../front-matter.ts";
import type { Harness } from "../profiles/harnesses.ts";
import { ensureLine, type Operation, upsertBlock, write } from "./operations.ts";

/** Where one client tool looks for its instructions, subagents and settings. */
interface Layout {
  /** Absent where there are no files to write. */
  primary?(pointer: string): Operation[];
  /** Whether other tools read the primary file too, so that its pointer may name no harness. */
  sharesPrimary?: true;
  helper?(slug: string, fields: object, pointer: string): Operation;
  /** `keys` gives the file's name for each profile setting that it takes. */
  project?: { path: string; format: "json" | "toml"; keys: Record<string, string> };
}

const POINTER_FILE = ".omr/AGENT.md";

// biome-ignore format: a list in the order that Zed tries
const ZED_RULES = [
  ".rules", ".cursorrules", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md",
  "AGENT.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md",
];

function importedBy(file: string): Layout["primary"] {
  return (pointer) => [write(POINTER_FILE, `${pointer}\n`), ensureLine(file, `@${POINTER_FILE}`)];
}

function ruleAt(path: string, fields: object): Layout["primary"] {
  return (pointer) => [write(path, withFrontMatter(fields, `${pointer}\n`))];
}

function inAgentsMd(candidates?: string[]): Layout {
  return {
    primary: (pointer) => [upsertBlock("AGENTS.md", pointer, candidates)],
    sharesPrimary: true,
  };
}

function markdownIn(folder: string, extension = ".md"): Layout["helper"] {
  return (slug, fields, pointer) =>
    write(`${folder}/${slug}${extension}`, withFrontMatter(fields, `${pointer}\n`));
}

export const LAYOUTS: Record<Harness, Layout> = {
  "claude-code": {
    primary: importedBy("CLAUDE.md"),
    helper: markdownIn(".claude/agents"),
    project: {
      path: ".claude/settings.json",
      format: "json",
      keys: { model: "model", effort: "effortLevel" },
    },
  },
  "gemini-cli": {
    primary: importedBy("GEMINI.md"),
    helper: markdownIn(".gemini/agents"),
    project: {
      path: ".gemini/settings.json",
      format: "json",
      keys: {
        model: "model.name",
        approvalMode: "general.defaultApprovalMode",
        sandbox: "tools.sandbox",
      },
    },
  },
  codex: {
    ...inAgentsMd(),
    helper: (slug, fields, pointer) =>
      write(`.codex/agents/${slug}.toml`, toToml({ ...fields, developer_instructions: pointer })),
    project: {
      path: ".codex/config.toml",
      format: "toml",
      keys: {
        model: "model",
        model_reasoning_effort: "model_reasoning_effort",
        approval_policy: "approval_policy",
        sandbox_mode: "sandbox_mode",
      },
    },
  },
  copilot: { ...inAgentsMd(), helper: markdownIn(".github/agents", ".agent.md") },
  cursor: {
    primary: ruleAt(".cursor/rules/omr-agent.mdc", { alwaysApply: true }),
    helper: markdownIn(".cursor/agents"),
  },
  windsurf: { primary: ruleAt(".windsurf/rules/omr-agent.md", { trigger: "always_on" }) },
  zed: inAgentsMd(ZED_RULES),
  other: inAgentsMd(),
  "claude-ai": {},
};
