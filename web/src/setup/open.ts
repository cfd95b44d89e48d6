// What the set-up's address names: ?example=NAME, ?file=PATH, ?dir=RESULT with perhaps &run=N, ?draft=ID, or ?new.
import { readScenario, readText } from "../api/server";
import { getFreeStem, listExamples } from "./api";
import { type Draft, listDrafts, recoverDrafts } from "./drafts";
import { nameOf, stemOf } from "./paths";

const firstScenario = `platform:
  bandwidth: 1Gbps
  hosts:
    - {name: fast, count: 2, speed: 2Gf}
    - {name: slow, count: 4, speed: 1Gf}
workload: random-dag:tasks=30
broker: heft
`;

async function unsaved(stem: string, text: string): Promise<Pick<Draft, "path" | "text">> {
  return { path: `${await getFreeStem(`${stem}.yaml`)}.yaml`, text };
}

async function source(params: URLSearchParams): Promise<Omit<Draft, "id" | "modified">> {
  const [example, file, result, run] = ["example", "file", "dir", "run"].map((name) => params.get(name) ?? undefined);
  if (file !== undefined) return readText(file);
  if (result !== undefined) return unsaved(result === "." ? "scenario" : nameOf(result), await readScenario(result, run === undefined ? undefined : Number(run)));
  if (example === undefined) return unsaved("scenario", firstScenario);
  const found = (await listExamples()).find(({ path }) => stemOf(path) === example);
  if (!found) throw new Error(`There is no example called ${example}.`);
  return unsaved(example, found.text);
}

/** Returns the draft that an address names, or the newest if it names nothing. Any other source begins a fresh draft. */
export async function open(params: URLSearchParams): Promise<{ draft: Draft; isKept: boolean }> {
  await recoverDrafts();
  const drafts = params.size === 0 || params.has("draft") ? await listDrafts() : [];
  const kept = params.size === 0 ? drafts[0] : drafts.find(({ id }) => id === params.get("draft"));
  const editor = crypto.randomUUID().slice(0, 8);
  if (kept) return { draft: { ...kept, editor, base: kept.modified }, isKept: true };
  if (params.has("draft")) throw new Error("These edits have been saved or discarded, or belong to another folder.");
  const { path, version, text } = await source(params);
  return { draft: { id: editor, editor, path, version, text: text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"), modified: Date.now() }, isKept: false };
}
