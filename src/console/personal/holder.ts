import type { Holder } from "../../gateway/personal/accounts.ts";
import type { Visit } from "../kit/index.ts";

export function holderOf(visit: Visit): Holder {
  return { ...visit, gateways: visit.app.gateways, privateHosts: visit.app.settings.privateHosts };
}
