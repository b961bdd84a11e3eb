import { stringify as toToml } from "smol-toml";
import type { Harness } from "../profiles/harnesses.ts";

const SERVER = "radar";
const HEADERS = { Authorization: "Bearer <token>" };
const SKIP = "Skip this if the server is already connected.";
const TOKEN = `${SKIP} The person replaces <token> with an access token, which must not be committed.`;

interface Connect {
  kind: "command" | "file" | "ui";
  path: string | null;
  content: string;
  note: string;
}

/** How to add this server to a client tool. It never holds a credential. */
export function connectionFor(harness: Harness, url: string): Connect {
  const remote = { url, headers: HEADERS };
  switch (harness) {
    case "claude-code":
      return command("claude", url);
    case "gemini-cli":
      return command("gemini", url);
    case "codex":
      return {
        kind: "file",
        path: "~/.codex/config.toml",
        content: toToml({
          mcp_servers: { [SERVER]: { url, bearer_token_env_var: "RADAR_TOKEN" } },
        }),
        note: `${SKIP} Add it to the file. The person sets RADAR_TOKEN to an access token.`,
      };
    case "cursor":
      return jsonFile("~/.cursor/mcp.json", "mcpServers", remote);
    case "copilot":
      return jsonFile(".vscode/mcp.json", "servers", { type: "http", ...remote });
    case "windsurf":
      return jsonFile("~/.codeium/windsurf/mcp_config.json", "mcpServers", {
        serverUrl: url,
        headers: HEADERS,
      });
    case "zed":
      return jsonFile("~/.config/zed/settings.json", "context_servers", remote);
    case "claude-ai":
      return inSettings(url, "a custom connector");
    case "other":
      return inSettings(url, "a Streamable HTTP MCP server, with an access token as bearer");
  }
}

function command(program: string, url: string): Connect {
  const header = `--header "Authorization: ${HEADERS.Authorization}"`;
  const content = `${program} mcp add --transport http ${SERVER} ${url} ${header}`;
  return { kind: "command", path: null, content, note: TOKEN };
}

function jsonFile(path: string, list: string, entry: object): Connect {
  const content = JSON.stringify({ [list]: { [SERVER]: entry } }, null, 2);
  return { kind: "file", path, content, note: `${TOKEN} Merge it into what the file has.` };
}

function inSettings(url: string, thing: string): Connect {
  const note = `${SKIP} In the tool's settings, the person adds this URL as ${thing}.`;
  return { kind: "ui", path: null, content: url, note };
}
