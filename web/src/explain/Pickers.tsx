import { listResults } from "../api/server";
import { useLoad } from "../api/useLoad";
import { setParams } from "../shell/router";
import type { Choices, Gap } from "./api";
import { metricName } from "./GapCard";

function Picker({ label, value, options, onPick }: { label: string; value: string | number; options: [value: string | number, text: string][]; onPick: (value: string) => void }) {
  return (
    <label class="check">
      <span class="quiet small">{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        {options.map(([each, text]) => <option key={each} value={each}>{text}</option>)}
      </select>
    </label>
  );
}

/** What belongs to one instance, and means nothing in the next. */
const ofInstance = { from: undefined, to: undefined, lanes: [], job: undefined, task: undefined, color: undefined };

export function Pickers({ dir, dir2, choices, gap }: { dir: string; dir2?: string; choices: Choices; gap?: Gap }) {
  const { a, b, instances } = choices;
  const results = useLoad(listResults, []).value?.results ?? [];
  const folders = new Set([dir, dir2 ?? dir, ...results.filter(({ readable, kind }) => readable && kind !== "study").map((result) => result.dir)]);
  const pickInstance = (run: string) => setParams({ ...ofInstance, a: run, b: instances.find((each) => each.a === Number(run))?.b }, "push");
  const brokers = (side: "a" | "b", label: string, value: number) => (
    <Picker label={label} value={value} options={choices[`for_${side}`].map(({ run, broker }) => [run, broker])} onPick={(run) => setParams({ a, b: b ?? undefined, [side]: run, lanes: [] }, "push")} />
  );
  return (
    <div class="row grow pickers">
      {brokers("a", "Broker", a)}
      {b !== null && brokers("b", "against", b)}
      {folders.size > 1 && (
        <Picker label={b === null ? "against a run in" : "in"} value={dir2 ?? dir} options={[...folders].map((each) => [each, each])} onPick={(other) => setParams({ a, b: undefined, dir2: other === dir ? undefined : other, lanes: [] }, "push")} />
      )}
      {instances.length > 1 && <Picker label="Instance" value={a} options={instances.map((each) => [each.a, each.name])} onPick={pickInstance} />}
      {gap && <Picker label="Metric" value={gap.metric} options={[...gap.metrics].sort().map((each) => [each, metricName(each)])} onPick={(metric) => setParams({ metric }, "push")} />}
    </div>
  );
}
