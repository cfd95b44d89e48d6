import { useId, useRef, useState } from "preact/hooks";
import { count } from "../../ui/format";
import type { Parameter } from "../api";
import { setKey, specOf } from "../yaml/spec";
import { at, type Path } from "../yaml/value";
import { Field } from "./Field";
import { useForm } from "./form";

interface Props {
  /** Of what has the parameters. */
  path: Path;
  /** What a swept path to one of them begins with. */
  prefix: string;
  parameters: readonly Parameter[];
  /** How many show even if they are not given. */
  leading: number;
  /** Keys that another form shows. */
  shownElsewhere?: readonly string[];
}

/** Is the form that is made from declared parameters. */
export function Parameters({ path, prefix, parameters, leading, shownElsewhere = [] }: Props) {
  const { scenario, edit } = useForm();
  const id = useId();
  const [all, setAll] = useState(false);
  const { keys } = specOf(at(scenario, path));
  const isSwept = (name: string) => at(scenario, ["sweep", prefix + name]) != null;
  const seen = useRef(new Set<string>()).current; // so that a field does not vanish under the cursor
  parameters.forEach(({ name, required }, i) => {
    if (i < leading || required || keys.has(name) || isSwept(name)) seen.add(name);
  });
  const hidden = parameters.filter(({ name }) => !seen.has(name)).length;
  const unknown = [...keys.keys()].filter((key) => !shownElsewhere.includes(key) && !parameters.some(({ name }) => name === key));
  return (
    <div class="parameters">
      {parameters.filter(({ name }) => all || seen.has(name)).map((parameter) => {
        const { name, description } = parameter;
        return (
          <div class="parameter" key={name}>
            <label for={id + name}>{name.split(/(?<=_)/).map((word) => <>{word}<wbr /></>)}</label>
            {isSwept(name)
              ? <input id={id + name} disabled value="swept" />
              : <Field id={id + name} describedBy={`${id}${name}-about`} parameter={parameter} value={keys.get(name)} onChange={(value) => edit((text) => setKey(text, path, name, value))} />}
            <span id={`${id}${name}-about`} class="quiet small">{description}</span>
          </div>
        );
      })}
      {unknown.length > 0 && <p class="quiet small">Also in the YAML: {unknown.join(", ")}.</p>}
      {hidden > 0 && (
        <button type="button" class="plain small more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Fewer" : count(hidden, hidden < parameters.length ? "more parameter" : "parameter")}
        </button>
      )}
    </div>
  );
}
