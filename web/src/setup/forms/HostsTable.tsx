import { count } from "../../ui/format";
import { set } from "../yaml/edit";
import { at, isMapping, type Path, type Value } from "../yaml/value";
import { Field } from "./Field";
import { useForm } from "./form";

const columns = [["name", ""], ["count", "1"], ["cores", "1"], ["speed", "1Gf"], ["memory", "any"], ["site", ""]] as const;
const mostRows = 40;

export const newHost = (name: string): Value => new Map([["name", name], ["count", "4"]]);

/** Edits the commonest keys of hosts that are written out, and names their other keys. */
export function HostsTable({ path, hosts }: { path: Path; hosts: Value[] }) {
  const { edit } = useForm();
  const change = (inner: Path, value: Value | undefined) => edit((text) => set(text, [...path, ...inner], value));
  const others = new Set(hosts.flatMap((host) => (isMapping(host) ? [...host.keys()] : [])).filter((key) => !columns.some(([name]) => name === key)));
  const add = () => {
    const names = Array.from({ length: hosts.length + 1 }, (_, i) => `rack${i + 1}-`); // count appends numbers
    change([hosts.length], newHost(names.find((name) => hosts.every((host) => at(host, ["name"]) !== name)) ?? ""));
  };
  if (hosts.length > mostRows) return <p class="quiet small">Its {count(hosts.length, "line")} of hosts are edited in the YAML.</p>;
  return (
    <>
      <table class="hosts">
        <thead><tr>{columns.map(([name]) => <th key={name}>{name}</th>)}<td /></tr></thead>
        <tbody>
          {hosts.map((host, i) => (
            <tr key={i}>
              {columns.map(([name, fallback]) => (
                <td key={name}>
                  <Field label={`${name} of hosts ${i + 1}`} parameter={{ name, type: fallback, shape: "value" }} value={at(host, [name])} onChange={(value) => change([i, name], value)} />
                </td>
              ))}
              <td><button type="button" class="plain" aria-label={`Remove hosts ${i + 1}`} onClick={() => change([i], undefined)}>×</button></td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row">
        <button type="button" class="plain small more" onClick={add}>Add hosts</button>
        {others.size > 0 && <span class="quiet small">Also in the YAML: {[...others].join(", ")}.</span>}
      </div>
    </>
  );
}
