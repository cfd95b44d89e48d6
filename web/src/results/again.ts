// Makes a run again as an ordinary result, with its tables.
import { parseDocument } from "yaml";
import { getResult, readExactScenario, type Result, startResult } from "../api/server";
import { pause } from "../ui/pause";
import type { Run } from "./api";
import { isLive } from "./hooks";

/** Starts it, under another broker if one is given. */
export async function startAgain(dir: string, run: Run, broker?: string): Promise<Result> {
  let scenario = await readExactScenario(dir, run.of_sweep ? run.run : undefined);
  if (broker !== undefined) {
    const document = parseDocument(scenario, { intAsBigInt: true }); // a seed may have 64 bits
    document.set("broker", broker);
    scenario = document.toString();
  }
  return startResult({ scenario, tables: true, decisions: true });
}

/** Waits until a result is no longer being made, or nobody waits for it. */
export async function ended(result: Result, signal: AbortSignal): Promise<Result> {
  while (isLive(result)) {
    await pause(300);
    result = await getResult(result.dir, signal);
  }
  return result;
}
