import { SECOND } from "../../platform/clock.ts";

export const exactly = new Intl.NumberFormat("en").format;
export const roughly = new Intl.NumberFormat("en", { notation: "compact" }).format;
export const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 })
  .format;

export const moment = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
}).format;

export function duration(milliseconds: number): string {
  return milliseconds < SECOND ? `${milliseconds} ms` : `${(milliseconds / SECOND).toFixed(1)} s`;
}
