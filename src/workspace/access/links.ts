import { randomBytes } from "node:crypto";
import type { Db } from "../../storage/database.ts";
import type { Radar } from "../model.ts";

/** 128 bits in base64url, which no UUID can be mistaken for. */
const PUBLIC_SLUG = /^[\w-]{22}$/;

export function newPublicSlug(): string {
  return randomBytes(16).toString("base64url");
}

export function isPublicSlug(text: string): boolean {
  return PUBLIC_SLUG.test(text);
}

export function findPublicRadar(db: Db, slug: string): Promise<Radar | undefined> {
  return db
    .selectFrom("radars")
    .selectAll()
    .where("publicSlug", "=", slug)
    .where("visibility", "=", "public")
    .executeTakeFirst();
}
