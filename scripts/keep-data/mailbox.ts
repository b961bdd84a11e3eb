import { claimUsername, configureAddress } from "../../src/workspace/email/addresses.ts";
import { call } from "../speed/caller.ts";
import type { Cast } from "./workspace.ts";

export interface Mailbox {
  /** The domain is a setting, so it is not in the data. */
  localPart: string;
  sender: string;
  radarId: string;
}

/** A radar's email address, open to one sender besides its owner. */
export async function openMailbox({ ada }: Cast): Promise<Mailbox> {
  const sender = "harbour@example.com";
  const { id: radarId } = await call(ada, "create_radar", { name: "Post" });
  await claimUsername(ada.inPerson, "ada");
  await configureAddress(ada.inPerson, radarId, { enabled: true, allowedSenders: [sender] });
  return { localPart: "ada+post", sender, radarId };
}
