import { type Command, InvalidArgumentError, Option } from "commander";
import { SCOPES, type Scope } from "../accounts/scopes.ts";
import { createToken, listTokens, type NewToken, revokeToken } from "../accounts/tokens.ts";
import { userByEmail } from "../accounts/users.ts";
import { isoTime } from "../platform/clock.ts";
import { withDatabase } from "./store.ts";
import { table } from "./table.ts";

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
    .action((email: string, options: NewToken, command: Command) =>
      withDatabase(command, async (db) => {
        const { secret } = await createToken(db, await userByEmail(db, email), options);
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

function parseScope(text: string): Scope {
  const name = text.toLowerCase();
  const scope = SCOPES.find((candidate) => candidate === name || candidate === `radars:${name}`);
  if (!scope) throw new InvalidArgumentError("It must be read, write or manage.");
  return scope;
}
