import { readScenario } from "../api/server";
import { useLoad } from "../api/useLoad";
import { sentence } from "../results/format";
import { href, setParams, useRoute } from "../shell/router";
import { Empty, ErrorNotice, Loading, Notice } from "../ui/Notice";
import { type Figure, TakeAway } from "../ui/TakeAway";
import { ask, type Gap, loadFigure, type Runs } from "./api";
import { ForkCard } from "./ForkCard";
import { GapCard } from "./GapCard";
import { Pickers } from "./Pickers";
import { flagsInView, Timeline } from "./Timeline";

function figureOf(runs: Runs, gap: Gap, params: URLSearchParams): Figure {
  const { flags, words } = flagsInView(params);
  return {
    name: "explain",
    command: [gap.command, ...words, "--figure explain.pdf"].join(" "),
    load: (format) => loadFigure({ ...runs, ...flags, metric: gap.metric, format }),
  };
}

export function ExplainView() {
  const { params } = useRoute();
  const [dir, dir2, a, b, metric] = [params.get("dir") ?? ".", ...["dir2", "a", "b", "metric"].map((name) => params.get(name) ?? undefined)];
  const chosen = useLoad(async (signal) => ({ choices: await ask("choices", { dir, dir2, a, b }, signal), dir2 }), [dir, dir2, a, b]);
  const choices = chosen.value?.choices;
  const runs: Runs | undefined = choices && choices.b !== null && !chosen.error ? { dir, dir2: chosen.value?.dir2, a: choices.a, b: choices.b } : undefined;
  const key = JSON.stringify(runs);
  const compared = useLoad(async (signal) => runs && { key, gap: await ask("gap", { ...runs, metric }, signal) }, [key, metric]);
  const scenario = useLoad(async (signal) => choices && readScenario(dir, choices.a, signal), [dir, choices?.a]).value;
  const gap = runs && compared.value?.key === key && !compared.error ? compared.value.gap : undefined;
  return (
    <div class="stack explain">
      <header class="row">
        <h1>Explain</h1>
        {choices && <Pickers dir={dir} dir2={chosen.value?.dir2} choices={choices} gap={gap} />}
        {runs && gap && <TakeAway command={gap.command} scenario={scenario} figures={[figureOf(runs, gap, params)]} />}
      </header>
      <ErrorNotice error={chosen.error} retry={chosen.reload} />
      {runs && <ErrorNotice error={compared.error} retry={compared.reload} />}
      {runs && compared.error && metric && <p><button type="button" onClick={() => setParams({ metric: undefined })}>Use the default metric</button></p>}
      {choices?.b === null && (
        <Empty>No other broker has run this instance here. Choose another result above, or <a href={href("/run", { dir, run: choices.a })}>open the run</a> and pick a broker to set against it.</Empty>
      )}
      {!gap && (chosen.loading || (runs && compared.loading)) && <Loading>Reading both runs. One without its tables or decisions is made again.</Loading>}
      {runs && gap && (
        <>
          <p class="verdict" role="status" aria-busy={compared.loading}>{gap.verdict}</p>
          {gap.warnings.length > 0 && <Notice kind="warning"><div class="small">{gap.warnings.map((warning) => <p key={warning}>{sentence(warning)}</p>)}</div></Notice>}
          <div class="timeline summary" aria-busy={compared.loading}><GapCard gap={gap} /><ForkCard gap={gap} /></div>
          <Timeline runs={runs} mark={gap.mark} />
        </>
      )}
    </div>
  );
}
