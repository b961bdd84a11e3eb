import ipaddr from "ipaddr.js";

/** The only block from which IANA hands out public IPv6 addresses. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Whether an IP address is one on the internet, and not loopback, private, link-local or reserved. */
export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}
