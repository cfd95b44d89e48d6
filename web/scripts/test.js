// Runs every src/**/*.test.ts. They are bundled first, since Node 20 reads no TypeScript.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = mkdtempSync(join(tmpdir(), "gridloom-web-"));
try {
  await build({ absWorkingDir: join(import.meta.dirname, ".."), entryPoints: ["src/**/*.test.ts"], outdir, entryNames: "[name]-[hash]", bundle: true, platform: "node", sourcemap: "inline" });
  const tests = readdirSync(outdir).map((name) => join(outdir, name));
  process.exitCode = spawnSync(process.execPath, ["--enable-source-maps", "--test", ...tests], { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
