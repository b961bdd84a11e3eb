import { type Catalog, createCatalog, type Source } from "../mcp/catalog.ts";
import { sameItems } from "../platform/lists.ts";
import { DEFAULT_GATEWAY, type Gateway } from "./gateways.ts";

export interface CatalogSources {
  /** Absent when this process leaves the built-in tools out. */
  builtin: Source | undefined;
  /** The servers that this process adds to the default gateway, as they are now. */
  upstreams(): readonly Source[];
}

/** Gives each gateway's catalog, built again only when one of its sources has changed. */
export function createCatalogs({
  builtin,
  upstreams,
}: CatalogSources): (gateway: Gateway) => Catalog {
  const catalogs = new Map<string, Catalog>();

  return (gateway) => {
    const sources = [
      ...(builtin && gateway.builtin ? [builtin] : []),
      ...(gateway.id === DEFAULT_GATEWAY ? upstreams() : []),
    ];
    const kept = catalogs.get(gateway.id);
    if (kept && sameItems(kept.sources, sources)) return kept;
    const catalog = createCatalog(sources);
    catalogs.set(gateway.id, catalog);
    return catalog;
  };
}
