import type { VNode } from "preact";
import type { User } from "../../accounts/users.ts";
import type { ConsolePage } from "../kit/define.ts";
import { useView } from "../kit/view.ts";
import { Badge } from "./content.tsx";
import { Form } from "./form.tsx";
import { Icon, type IconName } from "./icon.tsx";

type Entry = [path: string, label: string, icon: IconName];

const GROUPS: Record<string, Entry[]> = {
  Workspace: [
    ["/radars", "Radars", "radar"],
    ["/drop-box", "Drop box", "inbox"],
    ["/search", "Search", "search"],
    ["/topics", "Topics", "folder"],
    ["/dashboards", "Dashboards", "grid"],
    ["/agents", "Agents", "agent"],
    ["/notifications", "Notifications", "bell"],
  ],
  Administration: [
    ["/gateways", "Gateways", "gateway"],
    ["/activity", "Activity", "pulse"],
    ["/users", "Users", "people"],
  ],
  You: [
    ["/playground", "Playground", "play"],
    ["/settings", "Settings", "sliders"],
  ],
};

/** An entry is there if its page is, and this person may open it. */
function groupsFor(user: User, pages: readonly ConsolePage[]): [string, Entry[]][] {
  const opens = ([path]: Entry): boolean =>
    pages.some((page) => page.path === path && (page.access !== "admin" || user.isAdmin));
  return Object.entries(GROUPS)
    .map(([name, entries]): [string, Entry[]] => [name, entries.filter(opens)])
    .filter(([, entries]) => entries.length > 0);
}

export function Brand(): VNode {
  return (
    <a class="brand" href="/">
      <Icon name="radar" />
      Radar
    </a>
  );
}

function Unseen(): VNode | null {
  const { unseen } = useView();
  if (!unseen) return null;
  return (
    <Badge tone="accent">
      {unseen > 99 ? "99+" : unseen}
      <span class="visually-hidden"> new</span>
    </Badge>
  );
}

export function Sidebar({ user }: { user: User }): VNode {
  const { visit, pages } = useView();
  const here = `${visit.http.path}/`.replace(/^\/blips\//, "/radars/");
  const isCurrent = (path: string): boolean => here.startsWith(`${path}/`);
  return (
    <header class="sidebar">
      <Brand />
      <button type="button" class="button quiet menu-button" popovertarget="menu">
        <Icon name="menu" />
        Menu
        <Unseen />
      </button>
      <div id="menu" popover="auto">
        <nav aria-label="Main">
          {groupsFor(user, pages).map(([group, entries]) => (
            <div key={group}>
              <p>{group}</p>
              {entries.map(([path, label, icon]) => (
                <a key={path} href={path} aria-current={isCurrent(path) ? "page" : undefined}>
                  <Icon name={icon} />
                  {label}
                  {path === "/notifications" && <Unseen />}
                </a>
              ))}
            </div>
          ))}
        </nav>
        <div class="whoami">
          <p>
            <strong>{user.name}</strong>
            <span>{user.email}</span>
          </p>
          <Form action={{ name: "sign-out" }} to="/sign-out" inline>
            <button type="submit" class="button quiet" aria-label="Sign out" title="Sign out">
              <Icon name="leave" />
            </button>
          </Form>
        </div>
      </div>
    </header>
  );
}
