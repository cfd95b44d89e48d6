import { specOf } from "../yaml/spec";
import { addBroker, brokerAxis, brokerPaths, removeBroker } from "../yaml/sweep";
import { at } from "../yaml/value";
import { useForm } from "./form";
import { Parameters } from "./Parameters";
import { Picker } from "./Picker";

export function BrokersForm() {
  const { scenario, catalog, edit } = useForm();
  const paths = brokerPaths(scenario);
  const choices = () => catalog.brokers.toSorted((a, b) => Number(b.own) - Number(a.own)).map(({ name, description, family, own }) => ({
    name,
    description,
    group: own ? "Your own" : (family ?? "Built in"),
    pick: () => edit((text) => addBroker(text, name)),
  }));
  return (
    <>
      <div class="row">
        <h2 class="grow">Brokers</h2>
        <Picker title="Add a broker" choices={choices}>Add a broker…</Picker>
      </div>
      {paths.length === 0 && <p class="quiet small">Without one, round-robin runs. Add several to compare them.</p>}
      {paths.map((path, i) => {
        const { use = "" } = specOf(at(scenario, path));
        const entry = catalog.brokers.find(({ name }) => name === use);
        // Brokers that are swept only by name share the parameters under the key broker.
        const owner = brokerAxis(scenario) === "broker.use" ? ["broker"] : path;
        return (
          <div class="entry broker" key={`${i} ${use}`} role="group" aria-label={use}>
            <div class="row">
              <p class="grow"><b>{use}</b> <span class="quiet small">{entry?.description ?? "The catalogue has no such broker."}</span></p>
              <button type="button" class="plain" aria-label={`Remove ${use}`} onClick={() => edit((text) => removeBroker(text, path))}>×</button>
            </div>
            <Parameters path={owner} prefix="broker." parameters={entry?.parameters ?? []} leading={entry?.own ? 3 : 0} />
          </div>
        );
      })}
    </>
  );
}
