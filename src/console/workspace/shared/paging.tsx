import type { VNode } from "preact";
import { asked, LinkButton, type PublicVisit, useView } from "../../kit/index.ts";

const PAGE_SIZE = 50;

export function paging(visit: PublicVisit): { limit: number; cursor: string | undefined } {
  return { limit: PAGE_SIZE, cursor: asked(visit, "cursor") };
}

/** This page with some parameters changed. It starts over unless a cursor is among them. */
export function withQuery(
  { http, query }: PublicVisit,
  changes: Record<string, string | undefined>,
): string {
  const search = new URLSearchParams(query);
  search.delete("cursor");
  for (const [name, value] of Object.entries(changes)) {
    if (value) search.set(name, value);
    else search.delete(name);
  }
  return search.size > 0 ? `${http.path}?${search}` : http.path;
}

export function Pager({ next }: { next: string | null }): VNode | null {
  const { visit } = useView();
  const isLater = visit.query.has("cursor");
  if (!next && !isLater) return null;
  return (
    <nav class="row" aria-label="Pages">
      {isLater && <LinkButton href={withQuery(visit, {})}>First page</LinkButton>}
      {next && <LinkButton href={withQuery(visit, { cursor: next })}>Next page</LinkButton>}
    </nav>
  );
}
