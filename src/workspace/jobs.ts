import type { WorkspaceJob } from "./context.ts";
import { sweepFiles } from "./files/sweep.ts";

/** Every kind of background job. One that is not listed here is never run. */
export const JOBS: readonly WorkspaceJob<unknown>[] = [sweepFiles];
