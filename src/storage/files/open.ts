import type { Settings } from "../../platform/settings.ts";
import { diskStore } from "./disk.ts";
import { s3Store } from "./s3.ts";
import type { FileStore } from "./store.ts";

export function openFileStore({ s3, dataDir }: Settings): FileStore {
  return s3 ? s3Store(s3) : diskStore(dataDir);
}
