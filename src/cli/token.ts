import { type Command, InvalidArgumentError, Option } from "commander";
import { personActor } from "../accounts/actor.ts";
import { SCOPES, type Scope } from "../accounts/scopes.ts";
import { createToken, listTokens, type NewToken, revokeToken } from "../accounts/tokens.ts";
import { userByEmail } from "../accounts/users.ts";
import { isoTime } from "../platform/clock.ts";
import { Refusal } from "../platform/errors.ts";
import type { Db } from "../storage/database.ts";
import type { Voice } from "../storage/tables/agents.ts";
import { createAgentToken } from "../workspace/agents/tokens.ts";
import { VOICES } from "../workspace/bylines.ts";
import { withDatabase } from "./database.ts";
import { table } from "./table.ts";

interface CreateOptions extends NewToken {
  agent?: string;
  voices?: Voice[];
}

export function tokenCommand(program: Command): void {
  const token = program.command("token").description("manage access tokens");

  token
    .command("create <email>")
    .description("print a new token's secret, which is not shown again")
    .addOption(
      new Option("--scope <scope>", "read, write or manage")
        .argParser(parseScope)
        .default("radars:manage", "manage"),
    )
    .option("--name <name>", "what will use it", "Unnamed")
    .option("--agent <slug>", "bind it to this agent of the account's")
    .option(
      "--voices <list>",
      "with --agent: persona, principal or both, the default first",
      parseVoices,
    )
    .action((email: string, options: CreateOptions, command: Command) =>
      withDatabase(command, async (db) => {
        const { secret } = await create(db, email, options);
        console.log(secret);
      }),
    );

  token
    .command("list [email]")
    .description("list the tokens of one account, or of all")
    .action((email: string | undefined, _options: unknown, command: Command) =>
      withDatabase(command, async (db) => {
        const tokens = await listTokens(db, email ? await userByEmail(db, email) : undefined);
        const rows = tokens.map((each) => [
          each.id,
          each.email,
          each.name,
          each.scope,
          `${each.hint}…`,
          isoTime(each.createdAt),
        ]);
        console.log(table(["ID", "USER", "NAME", "SCOPE", "SECRET", "CREATED"], rows));
      }),
    );

  token
    .command("revoke <id-or-secret>")
    .description("stop a token at once")
    .action((idOrSecret: string, _options: unknown, command: Command) =>
      withDatabase(command, async (db) => {
        await revokeToken(db, idOrSecret);
        console.log("Revoked.");
      }),
    );
}

async function create(
  db: Db,
  email: string,
  { agent, ...token }: CreateOptions,
): Promise<{ secret: string }> {
  const user = await userByEmail(db, email);
  // Whoever runs commands on the data is a person, and may act for any account.
  const actor = personActor(user);
  if (agent !== undefined) return createAgentToken({ db, actor }, agent, token);
  if (token.voices) throw new Refusal("Only an agent's token has voices: add --agent.");
  return createToken(db, user, token);
}

function parseVoices(text: string): Voice[] {
  return text.split(",").map((name) => {
    const voice = VOICES.find((candidate) => candidate === name.trim().toLowerCase());
    if (!voice)
      throw new InvalidArgumentError("It must be persona, principal or both, with a comma.");
    return voice;
  });
}

function parseScope(text: string): Scope {
  const name = text.toLowerCase();
  const scope = SCOPES.find((candidate) => candidate === name || candidate === `radars:${name}`);
  if (!scope) throw new InvalidArgumentError("It must be read, write or manage.");
  return scope;
}
