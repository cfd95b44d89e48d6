import "./results.css";
import { reportAddress, type Result } from "../api/server";
import { useAction } from "../api/useAction";
import type { Loaded } from "../api/useLoad";
import { flagsInView, Timeline } from "../explain/Timeline";
import { href, navigate, useParam, useRoute } from "../shell/router";
import { Empty, ErrorNotice, Loading, Notice } from "../ui/Notice";
import { TakeAway } from "../ui/TakeAway";
import { startAgain } from "./again";
import { Against } from "./Against";
import type { Picture, Run } from "./api";
import { isLive, useAnswer, useProgress, useRepeat, useScenario } from "./hooks";
import { Command, Failure, Grid, StateBadge, Warnings } from "./parts";
import { figureOf, Pictures } from "./PictureCard";
import { Progress } from "./Progress";
import { WhenWritten } from "./WhenWritten";

/** The figures read a run's tables once more, which would keep the timeline of a larger one waiting. */
const mostTasksUnasked = 100_000;

export function RunView() {
  const { params } = useRoute();
  const dir = params.get("dir") ?? ".";
  const id = params.get("run") ?? "0";
  const progress = useProgress(dir);
  return <WhenWritten progress={progress}><OneRun key={id} dir={dir} id={id} progress={progress} /></WhenWritten>;
}

export function OneRun({ dir, id, progress }: { dir: string; id: string; progress: Loaded<Result> }) {
  const loaded = useAnswer("run", { dir, run: id }, progress.value?.state);
  const run = loaded.value;
  useRepeat(loaded, isLive(progress.value) && run?.state === "missing" ? 1000 : undefined);
  if (!run) return loaded.error ? <ErrorNotice error={loaded.error} retry={loaded.reload} /> : <Loading />;
  return <Shown dir={dir} run={run} progress={progress} />;
}

function Shown({ dir, run, progress }: { dir: string; run: Run; progress: Loaded<Result> }) {
  const { params } = useRoute();
  const id = run.of_sweep ? run.run : undefined;
  const scenario = useScenario(dir, id);
  const hasEnded = run.state === "ok" || run.state === "unfinished";
  const hasCharts = hasEnded && run.tables;
  // A run that is a whole result is stopped and begun again here, and one that is to come waits for its sweep.
  const showsProgress = progress.value !== undefined && !hasEnded && (!run.of_sweep || run.state === "missing");
  const [charts, setCharts] = useParam("charts");
  const isHeldBack = charts === "" && (run.figures?.find(({ name }) => name === "tasks")?.value ?? 0) > mostTasksUnasked;
  const drawn = useAnswer("run/figures", hasCharts && !isHeldBack ? { dir, run: run.run } : undefined);
  const pictures = drawn.value ?? [];
  return (
    <div class="stack">
      <header class="row heading">
        <h1>{run.of_sweep ? `Run ${run.run}` : dir}{run.broker && `: ${run.broker}`}</h1>
        {showsProgress ? <Progress progress={progress} />
          : <div class="row progress"><StateBadge state={run.state} /><span class="quiet">{run.settings?.join(", ")}</span></div>}
        {hasEnded && <Against dir={dir} run={run} />}
        <a class="button" href={href("/setup", { dir, run: id })}>Edit this scenario</a>
        <TakeAway command={run.command} scenario={scenario} figures={pictures.map((picture) => figureOf(dir, picture.name === "gantt" ? asInView(picture, params) : picture))}>
          {hasEnded && <section><a href={reportAddress(dir, { run: run.run, download: true })}>Save the report of this run, as one HTML page</a></section>}
        </TakeAway>
      </header>
      {run.state === "failed" && !showsProgress && <Failure>{run.error}</Failure>}
      {run.state === "missing" && <Empty>{isLive(progress.value) ? "Its figures will appear here." : "This run has not been made yet."}</Empty>}
      <Warnings warnings={run.warnings} />
      {run.summary && <dl class="card facts">{run.summary.map(({ name, title, text }) => <div key={name}><dt class="quiet small">{title}</dt><dd>{text}</dd></div>)}</dl>}
      {!hasCharts && (run.of_sweep || hasEnded) && <Again dir={dir} run={run} />}
      {hasCharts && <Timeline runs={{ dir, a: run.run }} />}
      {hasCharts && isHeldBack && (
        <Notice>
          <span>This run is large, so its figures for papers take some seconds: the Gantt chart, utilisation, the queue and others.</span>
          <button type="button" onClick={() => setCharts("drawn")}>Draw them</button>
        </Notice>
      )}
      <ErrorNotice error={drawn.error} retry={drawn.reload} />
      {hasCharts && drawn.loading && <Loading>Drawing its figures…</Loading>}
      <Pictures dir={dir} pictures={pictures.filter((picture) => picture.name !== "gantt")} />
      <section class="card stack all-figures" aria-label="All figures">
        {run.figures && (
          <details open={!hasCharts}>
            <summary>Its row of the runs table, with every digit</summary>
            <Grid label="All figures" header={["column", "unit", "value"]} text={2} rows={run.figures.map(({ name, unit, value }) => [name, unit, String(value)])} />
            <Command text={run.export} />
          </details>
        )}
        <h3>Repeat it</h3>
        <Command text={run.command} />
      </section>
    </div>
  );
}

function asInView(gantt: Picture, params: URLSearchParams): Picture {
  const { flags, words } = flagsInView(params);
  return { ...gantt, flags: { ...gantt.flags, ...flags }, command: [gantt.command, ...words].join(" ") };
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
