// The figures of `simrun plot` for a sweep, one at a time, under the view's filter and metric.
import type { Query } from "../api/http";
import { setParams, useParam, useRoute } from "../shell/router";
import { Empty, Loading } from "../ui/Notice";
import type { Overview } from "./api";
import type { Choices } from "./choices";
import { asOptions, groupings, metricOptions, Select } from "./Controls";
import { sentence } from "./format";
import { useAnswer } from "./hooks";
import { PictureCard } from "./PictureCard";

const figures = {
  means: "Means", curve: "Curve", heatmap: "Heat map", distribution: "Quartiles", cdf: "CDF",
  differences: "Differences", matrix: "Wins", pareto: "Pareto front", table: "LaTeX table",
};

interface Props { dir: string; snapshot: Query; sweep: Overview; choices: Choices & { metric: string }; isPartial: boolean }

export function Gallery({ dir, snapshot, sweep, choices, isPartial }: Props) {
  const { params } = useRoute();
  const paths = groupings(sweep);
  const metrics = sweep.metrics ?? [];
  const others = metrics.map((m) => m.name).filter((name) => name !== choices.metric);
  const usual = [...metrics.filter((m) => m.own).map((m) => m.name), "energy", "cost", "slr", "mean_wait", "utilization"].filter((name) => others.includes(name));
  const [figure, setFigure] = useParam("figure", "differences");
  const [across, setAcross] = useParam("across", choices.by ?? paths[0] ?? "repeat");
  const [up, setUp] = useParam("up", paths.find((path) => path !== across) ?? "repeat");
  const [against, setAgainst] = useParam("against", usual[0] ?? others[0] ?? "");
  const [more, setMore] = useParam("columns", usual.slice(0, 3).join(","));
  const columns = more.split(",").filter((name) => others.includes(name));
  const labels = params.getAll("label");
  const own: Record<string, Query | undefined> = {
    curve: { by: across },
    heatmap: { by: `${across},${up}` },
    pareto: { pareto: `${choices.metric},${against}` },
    table: { metric: [choices.metric, ...columns].join(",") },
  };
  const picture = useAnswer("figure", { ...snapshot, ...choices, by: undefined, label: labels, figure, ...own[figure] });
  return (
    <section class="card stack gallery" aria-label="Figures for papers">
      <div class="row">
        <h2 class="grow">Figures for papers {isPartial && <span class="badge warning">partial</span>}</h2>
        <div class="segments" role="group" aria-label="Figure">
          {Object.entries(figures).map(([name, text]) => <button key={name} type="button" aria-pressed={name === figure} onClick={() => setFigure(name)}>{text}</button>)}
        </div>
      </div>
      <div class="row controls">
        {(figure === "curve" || figure === "heatmap") && <Select label="Across" value={across} options={asOptions(paths)} onPick={setAcross} />}
        {figure === "heatmap" && <Select label="Up" value={up} options={asOptions(paths)} onPick={setUp} />}
        {figure === "pareto" && <Select label="Against" value={against} options={metricOptions(metrics.filter((m) => m.name !== choices.metric))} onPick={setAgainst} />}
        {figure === "table" && (
          <>
            <Select label="Add a column" value="" options={[["", "…"], ...asOptions(others.filter((name) => !columns.includes(name)))]} onPick={(name) => setMore([...columns, name].join(","))} />
            {columns.map((name) => <button key={name} type="button" aria-label={`Remove ${name}`} onClick={() => setMore(columns.filter((other) => other !== name).join(","))}>{name} ×</button>)}
          </>
        )}
        <label class="field grow">
          <span>Rename, as NAME=TEXT; NAME=TEXT</span>
          <input defaultValue={labels.join("; ")} placeholder={`${sweep.brokers?.[0]?.name ?? "heft"}=Ours`}
            onChange={(event) => setParams({ label: event.currentTarget.value.split(";").map((rule) => rule.trim()).filter(Boolean) })} />
        </label>
      </div>
      {picture.error ? <Empty>{sentence(picture.error.message)}</Empty> : picture.value ? <PictureCard dir={dir} picture={picture.value} /> : <Loading />}
    </section>
  );
}
