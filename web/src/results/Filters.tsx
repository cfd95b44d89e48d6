import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { whole } from "../ui/format";
import type { Factor, Overview } from "./api";
import { type Choices, choose, kept } from "./choices";
import { Swatch } from "./Swatch";

const mostListed = 200;

export function Filters({ sweep, choices }: { sweep: Overview; choices: Choices }) {
  const brokers = sweep.brokers ?? [];
  const names = brokers.slice(0, mostListed).map((broker) => broker.name);
  const factor = { path: "broker", label: "broker", unit: "", count: brokers.length, values: names, names };
  const swatch = (name: string) => <Swatch color={brokers.find((broker) => broker.name === name)?.color} />;
  return (
    <aside class="card stack filters" aria-label="Filters">
      <div class="row">
        <h2 class="grow">Filter</h2>
        <button type="button" class="plain" aria-disabled={choices.where.length === 0} onClick={() => choose({ where: undefined })}>Clear</button>
      </div>
      <Filter factor={factor} choices={choices} mark={swatch} />
      {sweep.factors?.map((each) => <Filter key={each.path} factor={each} choices={choices} />)}
    </aside>
  );
}

function Filter({ factor, choices, mark }: { factor: Factor; choices: Choices; mark?: (value: string) => ComponentChildren }) {
  const { path, label, count, values, names } = factor;
  const picked = kept(choices.where, path);
  const [isOpen, setOpen] = useState(picked.length > 0 || (path !== "seed" && path !== "repeat"));
  const set = (value: string, isOn: boolean) => {
    const condition = `${path}=${value}`;
    const where = [...choices.where.filter((other) => other !== condition), ...(isOn ? [condition] : [])];
    const brokers = kept(where, "broker");
    choose({ where, baseline: brokers.length === 0 || brokers.includes(choices.baseline ?? "") ? choices.baseline : undefined });
  };
  const add = (input: HTMLInputElement) => {
    if (input.value.trim()) set(input.value.trim(), true);
    input.value = "";
  };
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label} <span class="quiet small">{picked.length ? `${picked.length} of` : "all"} {whole(count)}</span></summary>
      <div class="values" role="group" aria-label={path}>
        {[...new Set([...values, ...picked])].map((value, i) => (
          <label key={value} class="check" title={value}>
            <input type="checkbox" name={path} value={value} checked={picked.includes(value)} onChange={(event) => set(value, event.currentTarget.checked)} />
            {mark?.(value)}<span>{names[i] ?? value}</span>
          </label>
        ))}
      </div>
      {count > values.length && <input aria-label={`Another value of ${path}`} placeholder="Another value" onChange={(event) => add(event.currentTarget)} />}
    </details>
  );
}
