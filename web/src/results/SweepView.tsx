import type { Query } from "../api/http";
import { reportAddress, type Result } from "../api/server";
import type { Loaded } from "../api/useLoad";
import { href, setParams, useRoute } from "../shell/router";
import { count } from "../ui/format";
import { Empty, ErrorNotice, Loading } from "../ui/Notice";
import { Copyable, TakeAway } from "../ui/TakeAway";
import type { Comparison, Overview } from "./api";
import { type Choices, choicesOf } from "./choices";
import { Controls } from "./Controls";
import { Filters } from "./Filters";
import { Gallery } from "./Gallery";
import { isLive, useAnswer, useRepeat, useScenario } from "./hooks";
import { MeansChart } from "./MeansChart";
import { Command, Pager, Warnings } from "./parts";
import { figureOf } from "./PictureCard";
import { Progress } from "./Progress";
import { FailedRuns, RunsTable } from "./RunsTable";
import { Standings } from "./Standings";

/** `whole` is the folder of the study or the search that it is a part of. */
export function SweepView({ dir, progress, whole }: { dir: string; progress: Loaded<Result>; whole?: string }) {
  const { params } = useRoute();
  const choices = choicesOf(params);
  const live = isLive(progress.value);
  const overview = useAnswer("sweep", { dir }, progress.value?.state, live || progress.value?.finished);
  const scenario = useScenario(dir);
  const sweep = overview.value;
  const snapshot = sweep?.finished ? { dir, version: sweep.version } : undefined;
  const comparison = useAnswer("comparison", snapshot && { ...snapshot, ...choices, groups: params.get("groups") ?? undefined });
  useRepeat(overview, live && !comparison.loading ? 500 : undefined);
  const shown = comparison.error ? undefined : comparison.value;
  return (
    <div class="stack">
      <header class="row heading">
        <h1>{dir}</h1>
        <Progress progress={progress} />
        {whole && <a href={href("/result", { dir: whole })}>Part of {whole}</a>}
        <a class="button" href={href("/setup", { dir })}>Edit this scenario</a>
        <TakeAway command={shown?.command} scenario={scenario} figures={shown && [figureOf(dir, shown.picture)]}>
          {progress.value?.command && <Copyable label="The sweep" text={progress.value.command} />}
          <section><a href={reportAddress(dir, { download: true })}>Save the report of the whole sweep, as one HTML page</a></section>
        </TakeAway>
      </header>
      <ErrorNotice error={overview.error} retry={overview.reload} />
      {!sweep && !overview.error && <Loading>Reading the runs…</Loading>}
      {sweep && !snapshot && <Empty>{live ? "The means will appear here as runs end." : "No run has ended yet."}</Empty>}
      {sweep && snapshot && (
        <div class="sweep">
          <Filters sweep={sweep} choices={choices} />
          <div class="stack">
            <Compared dir={dir} sweep={sweep} choices={choices} comparison={comparison} />
            {shown && <Details snapshot={snapshot} dir={dir} sweep={sweep} choices={choices} comparison={shown} />}
          </div>
        </div>
      )}
    </div>
  );
}

interface Props { dir: string; sweep: Overview; choices: Choices }

function Compared({ dir, sweep, choices, comparison }: Props & { comparison: Loaded<Comparison | undefined> }) {
  const shown = comparison.error ? undefined : comparison.value;
  return (
    <section class="card stack" aria-label="Comparison" aria-busy={comparison.loading}>
      <Controls sweep={sweep} choices={choices} shown={shown} />
      <ErrorNotice error={comparison.error} retry={comparison.reload} />
      {comparison.error && <p><a href={href("/result", { dir })}>Clear all choices</a></p>}
      {!shown && !comparison.error && <Loading />}
      {shown && (
        <>
          <p class="row small">
            {shown.missing > 0 && <strong class="badge warning partial">Partial: {count(shown.missing, "run")} missing</strong>}
            {shown.warnings.length > 0 && <span class="badge warning">{count(shown.warnings.length, "warning")} below</span>}
            <span class="quiet summing-up">{shown.heading}</span>
          </p>
          <MeansChart dir={dir} chart={shown.chart} metric={shown.metric} />
          <Warnings warnings={shown.warnings} />
          <Standings dir={dir} group={shown.overall} metric={shown.metric} brokers={sweep.brokers} isTitled={shown.groups !== null} />
          <Command text={shown.command} />
        </>
      )}
    </section>
  );
}

function Details({ dir, sweep, choices, comparison, snapshot }: Props & { comparison: Comparison; snapshot: Query }) {
  const { groups, paging, metric, missing, command } = comparison;
  const query = { ...snapshot, where: choices.where, metric: metric.name };
  return (
    <>
      {groups && (
        <section class="card stack" aria-label="Groups">
          <div class="row">
            <h2 class="grow">Groups {missing > 0 && <span class="badge warning">partial</span>}</h2>
            <Pager paging={paging} thing="group" onPage={(page) => setParams({ groups: page || undefined })} />
          </div>
          {groups.map((group) => <Standings key={group.label} dir={dir} group={group} metric={metric} brokers={sweep.brokers} isTitled />)}
          <Command text={command} />
        </section>
      )}
      {sweep.failed > 0 && <FailedRuns dir={dir} query={query} />}
      <RunsTable dir={dir} query={query} factors={sweep.factors} />
      <Gallery dir={dir} snapshot={snapshot} sweep={sweep} choices={{ ...choices, metric: metric.name }} isPartial={missing > 0} />
    </>
  );
}
