import { MINUTE } from "../../platform/clock.ts";
import { write } from "../../storage/database.ts";
import type { Workspace, WorkspaceJob } from "../context.ts";

const BATCH = 200;

/** Erases the files of deleted blips, and uploads that nobody attached in time. */
export const sweepFiles: WorkspaceJob = {
  name: "sweep-files",
  every: 10 * MINUTE,
  async run(workspace, _payload, { signal }) {
    const { db, files } = workspace;
    while (!signal.aborted) {
      const ids = await condemn(workspace);
      if (ids.length === 0) return;
      for (const id of ids) await files.remove(id);
      await write(db, (tx) => tx.deleteFrom("files").where("id", "in", ids).execute());
    }
  },
};

/** Takes them from their uploaders first, so that none is attached while its bytes are going. */
async function condemn({ db, now }: Workspace): Promise<string[]> {
  const rows = await write(db, (tx) => {
    const abandoned = tx
      .selectFrom("files")
      .select("id")
      .where("blipId", "is", null)
      .where("keepUntil", "<=", now())
      .limit(BATCH);
    return tx
      .updateTable("files")
      .set({ uploaderId: null })
      .where("id", "in", abandoned)
      .returning("id")
      .execute();
  });
  return rows.map(({ id }) => id);
}
