import { ApiError } from "../api/http";
import { startResult } from "../api/server";
import { href, navigate } from "../shell/router";
import { getFreeStem } from "./api";
import { beside, nameOf } from "./paths";

/** Runs a scenario under a fresh name like that of its path, and goes to the result. */
export async function start(path: string, scenario: string): Promise<void> {
  const folder = beside(path, "").slice(0, -1) || undefined;
  const { dir } = await startResult({ scenario, folder, name: nameOf(await getFreeStem(path)) }).catch((error: unknown) => {
    // The name has just been taken, or is none that a result may have.
    if (error instanceof ApiError && [403, 409].includes(error.status)) return startResult({ scenario, folder });
    throw error;
  });
  navigate(href("/result", { dir }));
}
