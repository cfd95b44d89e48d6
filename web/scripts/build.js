// Builds the bundles that simrun embeds. With --check, it writes nothing, and fails if one is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";

const web = join(import.meta.dirname, "..");
const page = join(web, "../internal/web/static");
const entries = [
  { source: "src/main.tsx", bundle: join(page, "app.js") },
  { source: "src/report/main.ts", bundle: join(web, "../internal/analysis/report/assets/report.js") },
];

/**
 * Returns the licences of the libraries among the inputs of the bundles.
 * @param {string[]} inputs
 */
function licences(inputs) {
  const libraries = new Set(inputs.flatMap((input) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []));
  const notices = [...libraries].sort().map((library) => {
    const folder = join(web, "node_modules", library);
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) throw new Error(`${library} has no licence in ${folder}`);
    return `\n==== ${library}: ${file}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  return notices.join("");
}

/** @type {Map<string, string>} */
const outputs = new Map();
/** @type {string[]} */
const inputs = [];
for (const { source, bundle } of entries) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    entryPoints: [source],
    outfile: bundle,
    bundle: true,
    minify: true,
    target: ["es2022", "chrome114", "firefox125", "safari17.4"],
    legalComments: "none", // licenses.txt has them whole
    preserveSymlinks: true, // the same bytes, wherever node_modules lies
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) outputs.set(path, text);
  inputs.push(...Object.keys(metafile.inputs));
}
outputs.set(join(page, "licenses.txt"), licences(inputs));

for (const [path, text] of outputs) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${relative(join(web, ".."), path)} is not what its source builds: run \`npm run build\` in web, and commit the result`);
    process.exitCode = 1;
  }
}
