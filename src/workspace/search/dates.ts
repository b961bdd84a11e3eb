import { DAY } from "../../platform/clock.ts";

const PERIOD = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/;
const SPAN = /^(\d+)([dwmy])$/;

/** The moment that a lowercase date value stands for, in UTC, if there is one. */
export function parseDate(value: string, now: number): number | undefined {
  if (value === "today") return startOfDay(now);
  if (value === "yesterday") return startOfDay(now) - DAY;
  const time = SPAN.test(value) ? spanBefore(now, value) : startOfPeriod(value);
  return Number.isNaN(new Date(time).getTime()) ? undefined : time;
}

export function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY;
}

function startOfPeriod(value: string): number {
  const [, year, month = "01", day = "01"] = PERIOD.exec(value) ?? [];
  if (!year) return Number.NaN;
  const start = new Date(`${year}-${month}-${day}T00:00:00Z`);
  // Date would take 30 February for a day in March.
  return start.getUTCDate() === Number(day) ? start.getTime() : Number.NaN;
}

function spanBefore(now: number, span: string): number {
  const count = Number.parseInt(span, 10);
  if (span.endsWith("d")) return now - count * DAY;
  if (span.endsWith("w")) return now - count * 7 * DAY;
  return monthsBefore(now, span.endsWith("y") ? count * 12 : count);
}

/** The same day and time in an earlier month, or on its last day if it is too short. */
function monthsBefore(now: number, months: number): number {
  const date = new Date(now);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - months + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate()));
}
