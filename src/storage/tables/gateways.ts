import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { JSONColumnType } from "kysely";

type OptionalJson<Value extends object> = JSONColumnType<
  Value | null,
  string | null,
  string | null
>;

export interface GatewayTables {
  gateways: {
    id: string;
    name: string;
    radar: boolean;
    builtin: boolean;
    memorySize: number;
    /** Whether search learns from each user's use. */
    learn: boolean;
    access: "all" | "no-destructive" | "read-only";
    /** Patterns of tool names. An empty `allow` allows every tool. */
    allow: JSONColumnType<string[]>;
    deny: JSONColumnType<string[]>;
    /** Whether an upstream's new and changed tools wait for an administrator. */
    holdChanges: boolean;
    suggestionDismissed: boolean;
    /** Replaced at every change to the gateway, its servers or its approvals. */
    revision: string;
    createdAt: number;
  };
  gatewayMembers: { gatewayId: string; userId: string };
  /** `config` is encrypted whole, since a secret may stand in any part of it. */
  gatewayServers: { gatewayId: string; name: string; config: string; position: number };
  /** What a process that runs a server last said of it. */
  serverReports: {
    gatewayId: string;
    server: string;
    /** Whether it came from that process's `--servers` file. */
    fromFile: boolean;
    /** A `personal` server has a connection for each user, and so no one status. */
    status: "connecting" | "ready" | "down" | "personal";
    /** The last list that was read, if one ever was. */
    tools: OptionalJson<{ definition: Tool; originalName?: string }[]>;
    lastError: OptionalJson<{ at: number; cause: string; remedy: string; stderr?: string }>;
    reportedAt: number;
  };
  /** Kept only while the gateway holds changes. */
  approvedTools: { gatewayId: string; server: string; tools: JSONColumnType<Tool[]> };
  /** It has no foreign keys, so that it outlives the accounts and gateways that it names. */
  auditLog: {
    id: string;
    startedAt: number;
    durationMs: number;
    gatewayId: string;
    door: "mcp" | "radar";
    userId: string;
    email: string;
    /** The token's id and name. Null when the person acted in person. */
    connectionId: string | null;
    connectionLabel: string | null;
    tool: string;
    outcome: "ok" | "tool-error" | "invalid" | "refused" | "failed";
  };
  /** `tools` is the JSON text that the Redis store keeps too. */
  toolMemories: { userId: string; gatewayId: string; tools: string };
  /** `vector` is little-endian 32-bit floats. */
  toolVectors: { model: string; textHash: string; vector: Buffer };
}
