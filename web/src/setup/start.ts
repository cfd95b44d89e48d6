import { ApiError } from "../api/http";
import { listFiles, listResults, startResult } from "../api/server";
import { href, navigate } from "../shell/router";
import { beside, freeStem, stemOf } from "./paths";

/** Runs a scenario under a fresh name like that of its path, and goes to the result. */
export async function start(path: string, scenario: string): Promise<void> {
  const [{ files }, { results }] = await Promise.all([listFiles(), listResults()]);
  const taken = new Set([...files.map((file) => file.path), ...results.map((result) => result.dir)]);
  const name = freeStem(stemOf(path), (stem) => taken.has(beside(path, stem)) || taken.has(beside(path, `${stem}.yaml`)));
  const folder = beside(path, "") || undefined;
  const { dir } = await startResult({ scenario, folder, name }).catch((error: unknown) => {
    // Something that the lists lack is in the way, or the name is none that a result may have.
    if (error instanceof ApiError && [400, 409].includes(error.status)) return startResult({ scenario, folder });
    throw error;
  });
  navigate(href("/result", { dir }));
}
