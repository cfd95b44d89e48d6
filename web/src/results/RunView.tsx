import "./results.css";
import { reportAddress } from "../api/server";
import { href, navigate, useRoute } from "../shell/router";
import { Empty, ErrorNotice, Loading, Notice } from "../ui/Notice";
import { TakeAway } from "../ui/TakeAway";
import { startAgain } from "./again";
import { Against } from "./Against";
import type { Run } from "./api";
import { isLive, useAction, useAnswer, useProgress, useRepeat, useScenario } from "./hooks";
import { Command, Failure, Grid, StateBadge, Warnings } from "./parts";
import { figureOf, Pictures } from "./PictureCard";
import { ResultView } from "./ResultView";

export function RunView() {
  const { params } = useRoute();
  const dir = params.get("dir") ?? ".";
  const id = params.get("run") ?? "0";
  const progress = useProgress(dir);
  if (progress.value && !progress.value.readable) return <ResultView />;
  return progress.value || progress.error ? <OneRun key={id} dir={dir} id={id} isAwaited={isLive(progress.value)} /> : <Loading />;
}

/** `isAwaited` says that its sweep is still making runs. */
export function OneRun({ dir, id, isAwaited = false }: { dir: string; id: string; isAwaited?: boolean }) {
  const loaded = useAnswer("run", { dir, run: id }, isAwaited);
  const run = loaded.value;
  useRepeat(loaded, isAwaited && run?.state === "missing" ? 1000 : undefined);
  if (!run) return loaded.error ? <ErrorNotice error={loaded.error} retry={loaded.reload} /> : <Loading />;
  return <Shown dir={dir} run={run} isAwaited={isAwaited} />;
}

function Shown({ dir, run, isAwaited }: { dir: string; run: Run; isAwaited: boolean }) {
  const id = run.of_sweep ? run.run : undefined;
  const scenario = useScenario(dir, id);
  const hasEnded = run.state === "ok" || run.state === "unfinished";
  const hasCharts = hasEnded && run.tables;
  const drawn = useAnswer("run/figures", hasCharts ? { dir, run: run.run } : undefined);
  const pictures = drawn.value ?? [];
  return (
    <div class="stack">
      <header class="row heading">
        <h1>{run.of_sweep ? `Run ${run.run}` : dir}{run.broker && `: ${run.broker}`}</h1>
        <div class="row progress"><StateBadge state={run.state} /><span class="quiet">{run.settings?.join(", ")}</span></div>
        {hasEnded && <Against dir={dir} run={run} />}
        <a class="button" href={href("/setup", { dir, run: id })}>Edit this scenario</a>
        <TakeAway command={run.command} scenario={scenario} figures={pictures.map((picture) => figureOf(dir, picture))}>
          {hasEnded && <section><a href={reportAddress(dir, { run: id, download: true })}>Save the report of this run, as one HTML page</a></section>}
        </TakeAway>
      </header>
      {run.state === "failed" && <Failure>{run.error}</Failure>}
      {run.state === "missing" && <Empty>{isAwaited ? "The sweep is running, and has not yet saved this run." : "The sweep has not made this run. Resume it, or make the run alone."}</Empty>}
      <Warnings warnings={run.warnings} />
      {run.summary && <dl class="card facts">{run.summary.map(({ name, title, text }) => <div key={name}><dt class="quiet small">{title}</dt><dd>{text}</dd></div>)}</dl>}
      {!hasCharts && <Again dir={dir} run={run} />}
      {hasCharts && <section class="card" aria-label="Timeline">{/*TIMELINE*/}</section>}
      <ErrorNotice error={drawn.error} retry={drawn.reload} />
      {hasCharts && drawn.loading && <Loading>Drawing its figures…</Loading>}
      <Pictures dir={dir} pictures={pictures.filter((picture) => picture.name !== "gantt")} />
      <section class="card stack" aria-label="All figures">
        {run.figures && (
          <details>
            <summary>All figures, with every digit</summary>
            <Grid label="All figures" header={["column", "unit", "value"]} text={2} rows={run.figures.map(({ name, unit, value }) => [name, unit, String(value)])} />
          </details>
        )}
        <Command text={run.command} />
      </section>
    </div>
  );
}

function Again({ dir, run }: { dir: string; run: Run }) {
  const action = useAction();
  const make = async () => navigate(href("/result", { dir: (await startAgain(dir, run)).dir }));
  return (
    <>
      <Notice>
        <span>{run.summary ? "The sweep kept only this run's figures. Its timeline and charts need its tables." : "This run can be made alone, as a result of its own."}</span>
        <button type="button" aria-disabled={action.busy} onClick={() => action.start(make)}>Make it again with tables</button>
      </Notice>
      <ErrorNotice error={action.error} />
    </>
  );
}
