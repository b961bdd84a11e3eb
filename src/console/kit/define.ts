import type { ComponentChildren } from "preact";
import type { z } from "zod";
import type { PublicVisit, Visit } from "./visit.ts";

type Access = "public" | "person" | "admin";
type VisitAt<Level extends Access> = Level extends "public" ? PublicVisit : Visit;
type Eventually<Value> = Value | Promise<Value>;

/** What the next page says about the action before it. */
export interface Flash {
  message?: string;
  /** Shown once, under the message, with a button to copy it. */
  secret?: string;
}

export interface Outcome extends Flash {
  /** Where to go next. The same page by default. */
  redirect?: string;
  /** Shown under the form, in place of a redirect: for a result that is not stored. */
  show?: ComponentChildren;
}

/** What a form does. It has the access level of whichever page lists it. */
export interface Action<Who = Visit, Input extends z.ZodType = z.ZodType> {
  /** Unique on its page. */
  name: string;
  input: Input;
  /** A string is short for `{ message }`. A `Refusal` is shown on the page, with what was typed. */
  run(visit: Who, input: z.output<Input>): Eventually<Outcome | string | undefined>;
}

export function defineAction<Input extends z.ZodType>(action: Action<Visit, Input>): Action {
  return action;
}

export function definePublicAction<Input extends z.ZodType>(
  action: Action<PublicVisit, Input>,
): Action<PublicVisit> {
  return action;
}

interface Content<Who, Data> {
  load?(visit: Who): Eventually<Data>;
  render(data: Data, visit: Who): ComponentChildren;
  actions?: readonly Action<Who>[];
}

/** A part of a page that loads its own data and brings its own actions. */
export interface Section<Who = Visit> {
  actions: readonly Action<Who>[];
  show(visit: Who): Promise<ComponentChildren>;
}

export function defineSection<Data, Who = Visit>(content: Content<Who, Data>): Section<Who> {
  return {
    actions: content.actions ?? [],
    show: async (visit) => content.render((await content.load?.(visit)) as Data, visit),
  };
}

interface Address<Level extends Access> {
  /** Such as `/radars/:id`. */
  path: string;
  access: Level;
  /** Lists the page among the tabs of Settings, under this label. */
  settingsTab?: string;
  /** The most bytes that its forms may send. */
  bodyLimit?: number;
}

export type ConsolePage = Address<Access> & Section<PublicVisit>;

export function definePage<Level extends Access, Data>(
  page: Address<Level> & Content<VisitAt<Level>, Data>,
): ConsolePage {
  // `answerVisit` checks the access level, and so that there is an actor, before it calls either.
  return { ...page, ...(defineSection(page) as Section<PublicVisit>) };
}

/** An address that answers with something other than a page, by setting `visit.http.body`. */
export function defineEndpoint<Level extends Access>({
  send,
  ...address
}: Address<Level> & { send(visit: VisitAt<Level>): Promise<void> }): ConsolePage {
  return definePage({ ...address, load: send, render: () => null });
}
