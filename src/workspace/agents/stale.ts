import { Refusal } from "../../platform/errors.ts";

/** Carries the current text, so that a writer who lost a race can merge without another read. */
export function staleRevision(
  subject: string,
  { revision, body }: { revision: number; body: string },
): Refusal {
  return new Refusal(
    `${subject} is now at revision ${revision}: merge your change into its text, below, and pass expectedRevision ${revision}.\n\n${body}`,
  );
}
