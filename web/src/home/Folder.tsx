import { useEffect } from "preact/hooks";
import { listFiles, listResults, readText, type Result } from "../api/server";
import { useLoad } from "../api/useLoad";
import { isLive } from "../results/hooks";
import { tones } from "../results/parts";
import { findScenarios } from "../setup/api";
import { href } from "../shell/router";
import { count, when, whole } from "../ui/format";
import { Empty, ErrorNotice, Loading } from "../ui/Notice";
import { ScenarioRow } from "./ScenarioRow";

const refreshEvery = 1000;

async function listScenarios(signal: AbortSignal) {
  const { files } = await listFiles(signal);
  return findScenarios(files.map(({ path }) => path).filter((path) => /\.(ya?ml|json)$/i.test(path)), signal);
}

function ResultRow({ result: { dir, kind, state, cause, runs, finished, failed, readable, scenario, modified } }: { result: Result }) {
  const size = finished < runs ? `${whole(finished)} of ${count(runs, "run")}` : count(runs, "run");
  const source = scenario !== undefined ? { file: scenario } : readable && kind !== "study" ? { dir } : undefined;
  return (
    <li>
      <div class="row">
        <a class="grow" href={href("/result", { dir })}><b>{dir === "." ? "this folder" : dir}</b></a>
        <span class="quiet small">{kind === "study" && "study, "}{size}{failed > 0 && `, ${failed} failed`} · {when(modified)}</span>
        <span class={`badge ${tones[state]}`}>{state}</span>
        {source && <a class="button plain" href={href("/setup", source)} aria-label={`Edit the scenario of ${dir}`}>Edit</a>}
      </div>
      {cause && <p class="one-line small quiet">{cause}</p>}
    </li>
  );
}

/** Lists the served folder's results, and the scenarios that are not a result's own. */
export function Folder() {
  const { value, error, reload } = useLoad(listResults, []);
  const scenarios = useLoad(listScenarios, []);
  useEffect(() => {
    if (!value?.results.some(isLive)) return;
    const timer = setTimeout(reload, refreshEvery);
    return () => clearTimeout(timer);
  }, [value]);
  const unrun = scenarios.value?.filter(({ path }) => value?.results.every(({ scenario }) => scenario !== path)) ?? [];
  return (
    <>
      <section class="card" aria-label="Results">
        <h2>Results</h2>
        <ErrorNotice error={error} retry={reload} />
        {!value && !error && <Loading />}
        {value?.results.length === 0 && <Empty>There is none yet. Run an example, or set up a scenario.</Empty>}
        <ul>{value?.results.map((result) => <ResultRow key={result.dir} result={result} />)}</ul>
        {value?.truncated && <p class="quiet small">The folder is too large to list whole.</p>}
      </section>
      {!error && <ErrorNotice error={scenarios.error} retry={scenarios.reload} />}
      {unrun.length > 0 && (
        <section class="card" aria-label="Scenarios">
          <h2>Scenarios</h2>
          <ul>{unrun.map(({ path, description }) => <ScenarioRow key={path} name={path} description={description} link={href("/setup", { file: path })} load={() => readText(path)} />)}</ul>
        </section>
      )}
    </>
  );
}
