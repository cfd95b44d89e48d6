import { useLoad } from "../api/useLoad";
import { listExamples } from "../setup/api";
import { stemOf } from "../setup/paths";
import { href } from "../shell/router";
import { ErrorNotice, Loading } from "../ui/Notice";
import { ScenarioRow } from "./ScenarioRow";

export function Examples() {
  const { value, error, loading, reload } = useLoad(listExamples, []);
  return (
    <section class="card" aria-label="Examples">
      <h2>Examples</h2>
      {loading ? <Loading /> : <ErrorNotice error={error} retry={reload} />}
      <ul>
        {value?.map((example) => {
          const name = stemOf(example.path);
          return <ScenarioRow key={name} name={name} description={example.description} link={href("/setup", { example: name })} load={() => Promise.resolve(example)} />;
        })}
      </ul>
    </section>
  );
}
