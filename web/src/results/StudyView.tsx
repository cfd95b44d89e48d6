import { reportAddress, type Result } from "../api/server";
import type { Loaded } from "../api/useLoad";
import { ErrorNotice, Loading } from "../ui/Notice";
import { TakeAway } from "../ui/TakeAway";
import { whole } from "../ui/format";
import { isLive, useAnswer, useRepeat } from "./hooks";
import { Command, Grid, Parts, Warnings } from "./parts";
import { Pictures } from "./PictureCard";
import { Progress } from "./Progress";

export function StudyView({ dir, progress }: { dir: string; progress: Loaded<Result> }) {
  const loaded = useAnswer("study", { dir }, progress.value?.state);
  useRepeat(loaded, isLive(progress.value) ? 3000 : undefined);
  const study = loaded.value;
  if (!study) return loaded.error ? <ErrorNotice error={loaded.error} retry={loaded.reload} /> : <Loading>Judging the claims…</Loading>;
  const [header = [], ...claims] = study.claims;
  return (
    <div class="stack">
      <header class="row heading">
        <h1>The study {study.name}</h1>
        <Progress progress={progress} />
        <TakeAway command={study.command}>
          <section><a href={reportAddress(dir, { download: true })}>Save the report of the whole study, as one HTML page</a></section>
        </TakeAway>
      </header>
      <p class="quiet">{study.summary} From {study.source}.</p>
      <ErrorNotice error={loaded.error} retry={loaded.reload} />
      <Warnings warnings={[...(study.gaps ?? []), ...(study.warnings ?? [])]} />
      <Parts title="Its sweeps" parts={study.parts} />
      <section class="card stack claims" aria-label="Claims">
        <h2>Claims that hold: {whole(study.held)} {study.out_of} {study.gaps && <span class="badge warning">partial</span>}</h2>
        {study.caveats?.map((caveat) => <p key={caveat} class="quiet small">{caveat}</p>)}
        <Grid label="Published and ours" header={header} rows={claims} text={header.length} />
        <details>
          <summary>When a claim holds, by its rule</summary>
          <ol>{study.rules?.map((rule) => <li key={rule}>{rule}</li>)}</ol>
        </details>
        <Command text={study.command} />
      </section>
      <Pictures dir={dir} pictures={study.pictures ?? []} />
    </div>
  );
}
