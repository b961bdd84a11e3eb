import { type Command, Option } from "commander";
import { listUsers, PLANS, removeUser, type User, type UserChanges } from "../accounts/users.ts";
import { Refusal } from "../platform/errors.ts";
import { changeAccount, createAccount } from "../workspace/sharing/invitations.ts";
import { withDatabase } from "./store.ts";
import { table } from "./table.ts";

interface SetOptions extends Pick<UserChanges, "email" | "name" | "plan"> {
  admin?: boolean;
  suspend?: true;
  resume?: true;
}

export function userCommand(program: Command): void {
  const user = program.command("user").description("manage accounts");

  user
    .command("add <email>")
    .description("add an account, which may use MCP and the default gateway")
    .option("--name <name>", "the display name (default: the address before the @)")
    .option("--admin", "make it an administrator")
    .action((email: string, options: { name?: string; admin?: true }, command: Command) =>
      withDatabase(command, async (db) => {
        const added = await createAccount(db, {
          email,
          name: options.name,
          isAdmin: options.admin,
        });
        console.log(`Added ${added.email}. "token create ${added.email}" gives it a token.`);
      }),
    );

  user
    .command("list")
    .description("list the accounts")
    .action((_options: unknown, command: Command) =>
      withDatabase(command, async (db) => console.log(userTable(await listUsers(db)))),
    );

  user
    .command("set <email>")
    .description("suspend an account, or change its plan or details")
    .addOption(new Option("--suspend", "refuse all its tokens").conflicts("resume"))
    .option("--resume", "end a suspension")
    .addOption(new Option("--plan <plan>", "whether it may use MCP").choices(PLANS))
    .option("--name <name>", "change the display name")
    .option("--email <email>", "change the address")
    .option("--admin", "make it an administrator")
    .option("--no-admin", "make it an ordinary account")
    .action((email: string, options: SetOptions, command: Command) =>
      withDatabase(command, async (db) => {
        console.log(userTable([await changeAccount(db, email, changesIn(options))]));
      }),
    );

  user
    .command("remove <email>")
    .description("remove an account for good, with its tokens and the radars that it owns")
    .action((email: string, _options: unknown, command: Command) =>
      withDatabase(command, async (db) => {
        console.log(`Removed ${(await removeUser(db, email)).email}.`);
      }),
    );
}

function changesIn(options: SetOptions): UserChanges {
  if (Object.keys(options).length === 0) {
    throw new Refusal('Name a change, such as --suspend or --plan. "user set --help" lists them.');
  }
  const { admin, suspend, resume, ...details } = options;
  return { ...details, isAdmin: admin, suspended: resume ? false : suspend };
}

function userTable(users: User[]): string {
  const role = ({ isOwner, isAdmin }: User): string =>
    isOwner ? "owner" : isAdmin ? "admin" : "user";
  return table(
    ["EMAIL", "NAME", "ROLE", "PLAN", "STATUS"],
    users.map((user) => [
      user.email,
      user.name,
      role(user),
      user.plan,
      user.suspended ? "suspended" : "active",
    ]),
  );
}
