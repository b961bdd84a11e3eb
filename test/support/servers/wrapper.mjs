// Serves as plain.mjs does, after starting a worker that outlives it and ignores SIGTERM.
// Both process ids are added to the file PID_FILE.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";

const stubborn = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log("up")';
const worker = spawn(process.execPath, ["-e", stubborn], { stdio: ["ignore", "pipe", "inherit"] });
await once(worker.stdout, "data");
appendFileSync(process.env.PID_FILE, `${process.pid}\n${worker.pid}\n`);

await import("./plain.mjs");
