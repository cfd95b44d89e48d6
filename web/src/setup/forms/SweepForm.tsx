import type { Parameter } from "../api";
import { specOf } from "../yaml/spec";
import { brokerAxis, brokerPaths, setAxis } from "../yaml/sweep";
import { at, isMapping, type Mapping, type Value } from "../yaml/value";
import { Field } from "./Field";
import { type Form, parametersOf, useForm } from "./form";
import { Parameters } from "./Parameters";
import { type Choice, Picker } from "./Picker";

const settings = ["repeats", "seed", "network", "noise", "until", "warmup"];

function settingsOf({ catalog }: Form): Parameter[] {
  return settings.flatMap((name) => catalog.common.scenario.filter((parameter) => parameter.name === name));
}

/** An axis begins with all of a key's choices, or else with the value that the key has. */
function firstValues({ type, choices, shape, default: fallback }: Parameter, given: Value | undefined): Value {
  const value = given ?? (shape === "value" ? fallback : undefined);
  return (type === "bool" ? ["false", "true"] : shape === "value" ? choices : undefined) ?? (value === undefined ? [] : [value]);
}

function sweepable(form: Form): Choice[] {
  const { scenario, catalog, edit } = form;
  const choices = new Map<string, Choice>();
  const offer = (group: string, prefix: string, parameters: readonly Parameter[], keys: Mapping) => {
    for (const parameter of parameters) {
      const name = prefix + parameter.name;
      const pick = () => edit((text) => setAxis(text, name, firstValues(parameter, keys.get(parameter.name))));
      if (name !== "repeats" && at(scenario, ["sweep", name]) === undefined) choices.set(name, { name, description: parameter.description ?? parameter.type, group, pick });
    }
  };
  for (const path of brokerPaths(scenario)) {
    const { use, keys } = specOf(at(scenario, path));
    offer("Brokers", "broker.", catalog.brokers.find(({ name }) => name === use)?.parameters ?? [], keys);
  }
  for (const [group, part] of [["Workload", "workload"], ["Platform", "platform"]] as const) {
    const { use, keys } = specOf(at(scenario, [part]));
    offer(group, `${part}.`, parametersOf(catalog, part, use), keys);
  }
  offer("Scenario", "", settingsOf(form), specOf(scenario).keys);
  return [...choices.values()];
}

export function SweepForm() {
  const form = useForm();
  const { scenario, edit } = form;
  const sweep = at(scenario, ["sweep"]);
  const axes = [...(isMapping(sweep) ? sweep : [])].filter(([axis]) => axis !== brokerAxis(scenario));
  const change = (axis: string, values: Value | undefined) => edit((text) => setAxis(text, axis, values));
  return (
    <>
      <div class="row">
        <h2 class="grow">Runs</h2>
        <Picker title="Sweep a parameter" choices={() => sweepable(form)}>Sweep a parameter…</Picker>
      </div>
      {axes.map(([axis, values]) => (
        <div class="row axis" key={axis}>
          <span>{axis}</span>
          <Field label={`Values of ${axis}`} parameter={{ name: axis, type: "values", shape: "list" }} value={values} onChange={(changed) => change(axis, changed ?? [])} />
          <button type="button" class="plain" aria-label={`Stop sweeping ${axis}`} onClick={() => change(axis, undefined)}>×</button>
        </div>
      ))}
      {axes.length > 0 && <p class="quiet small">Every combination runs. Write values as <code>1, 2, 5</code> or <code>1..8</code> or <code>{"{from: 1, to: 64, factor: 2}"}</code>.</p>}
      <Parameters path={[]} prefix="" parameters={settingsOf(form)} leading={3} shownElsewhere={["platform", "workload", "broker", "sweep"]} />
    </>
  );
}
