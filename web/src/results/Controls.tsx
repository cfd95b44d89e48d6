import type { Comparison, Metric, Overview } from "./api";
import { type Choices, choose, dividesJobs, kept } from "./choices";
import { withUnit } from "./format";

interface SelectProps { label: string; value: string; options: readonly (readonly [value: string, text: string])[]; onPick: (value: string) => void }

/** Keeps a value that is not among the options, as one from an address may be. */
export function Select({ label, value, options, onPick }: SelectProps) {
  const all = options.some(([known]) => known === value) ? options : [[value, value] as const, ...options];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        {all.map(([option, text]) => <option key={option} value={option}>{text}</option>)}
      </select>
    </label>
  );
}

export const asOptions = (names: readonly string[]) => names.map((name) => [name, name] as const);

export const metricOptions = (metrics: readonly Metric[]) => metrics.map((m) => [m.name, withUnit(m.name, m.unit) + (m.own ? ", your own" : "")] as const);

export const groupings = (sweep: Overview): string[] => [...(sweep.factors ?? []).map((factor) => factor.path), ...(sweep.divisions ?? [])];

export function Controls({ sweep, choices, shown }: { sweep: Overview; choices: Choices; shown: Comparison | undefined }) {
  const all = sweep.metrics ?? [];
  const metrics = dividesJobs(choices.by) ? all.filter((m) => m.of_jobs) : all;
  const name = choices.metric ?? shown?.metric.name ?? metrics[0]?.name ?? "";
  const metric = all.find((m) => m.name === name);
  const only = kept(choices.where, "broker");
  const brokers = (sweep.brokers ?? []).map((broker) => broker.name).filter((broker) => only.length === 0 || only.includes(broker));
  const isHigher = choices.maximize.includes(name) || (metric?.higher_is_better === true && !choices.minimize.includes(name));
  const direct = (higher: boolean) => {
    const others = (names: string[], adds: boolean) => [...names.filter((other) => other !== name), ...(adds && higher !== metric?.higher_is_better ? [name] : [])];
    choose({ maximize: others(choices.maximize, higher), minimize: others(choices.minimize, !higher) });
  };
  // Users and kinds have only the figures of jobs.
  const group = (by: string) => choose({ by: by || undefined, metric: dividesJobs(by) && !metric?.of_jobs ? undefined : choices.metric });
  return (
    <div class="row controls">
      <Select label="Metric" value={name} options={metricOptions(metrics)} onPick={(picked) => choose({ metric: picked })} />
      <Select label="Better is" value={isHigher ? "higher" : "lower"} options={asOptions(["lower", "higher"])} onPick={(picked) => direct(picked === "higher")} />
      <Select label="Group by" value={choices.by ?? ""} options={[["", "nothing"], ...asOptions(groupings(sweep))]} onPick={group} />
      <Select label="Baseline" value={choices.baseline ?? shown?.overall.baseline ?? brokers[0] ?? ""} options={asOptions(brokers)} onPick={(baseline) => choose({ baseline })} />
    </div>
  );
}
