import { type ConsolePage, definePage, Redirect } from "../kit/index.ts";
import { connectionsPage } from "./connections.tsx";
import { linkPage, signInPage, signOutPage } from "./sign-in.tsx";

function shortcut(path: string, to: string): ConsolePage {
  return definePage({
    path,
    access: "person",
    load() {
      throw new Redirect(to);
    },
    render: () => null,
  });
}

export const ACCOUNT_PAGES = [
  shortcut("/", "/settings/connections"),
  shortcut("/settings", "/settings/connections"),
  signInPage,
  linkPage,
  signOutPage,
  connectionsPage,
];
