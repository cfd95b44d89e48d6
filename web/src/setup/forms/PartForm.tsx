import type { ComponentChildren } from "preact";
import { bytes, count } from "../../ui/format";
import type { Catalog, Part } from "../api";
import { set } from "../yaml/edit";
import { setUse, specOf } from "../yaml/spec";
import { at, type Path, read } from "../yaml/value";
import { entryOf, type Form, parametersOf, useForm, writtenOutKeys } from "./form";
import { HostsTable, newHost } from "./HostsTable";
import { Parameters } from "./Parameters";
import { type Choice, Picker } from "./Picker";

/** Has a part use a name or a file, or neither. Of its keys, only those go that belong to what it was and not to what it becomes. */
export function choose(text: string, catalog: Catalog, part: Part, path: Path, use: string | undefined): string {
  const old = specOf(at(read(text), path)).use;
  const names = (of: string | undefined) => parametersOf(catalog, part, of).map(({ name }) => name);
  const dropped = old === undefined ? writtenOutKeys[part] : names(old).filter((name) => !names(use).includes(name));
  return setUse(text, path, use, dropped);
}

function choicesOf({ catalog, files, edit }: Form, part: Part, pick: (text: string, use: string) => string): Choice[] {
  const choice = (name: string, description: string, group: string) => ({ name, description, group, pick: () => edit((text) => pick(text, name)) });
  const entries = catalog[`${part}s`].toSorted((a, b) => Number(b.own) - Number(a.own));
  return [
    ...entries.map(({ name, description, own }) => choice(name, description, own ? "Your own" : "Built in")),
    ...files.map(({ name, size }) => choice(name, bytes(size), "Files")),
  ];
}

function otherPlatforms({ catalog, edit }: Form, hasHosts: boolean): Choice[] {
  const unnamed = (text: string) => choose(text, catalog, "platform", ["platform"], undefined);
  const listed = (text: string) => {
    // Null, unlike no key at all, keeps the platform's place in the text.
    const emptied = at(read(unnamed(text)), ["platform"]) === undefined ? set(text, ["platform"], null) : unnamed(text);
    return hasHosts ? text : set(emptied, ["platform", "hosts"], [newHost("host")]);
  };
  return [
    { name: "hosts", description: "A list of your own, written out in the scenario.", group: "Without a name", pick: () => edit(listed) },
    { name: "default", description: "The hosts that the workload implies, or else metacentrum.", group: "Without a name", pick: () => edit(unnamed) },
  ];
}

function Mix({ path, entries }: { path: Path; entries: number }) {
  const form = useForm();
  return (
    <>
      {Array.from({ length: entries }, (_, i) => (
        <div class="entry" key={i}>
          <PartForm part="workload" path={[...path, i]}>
            <button type="button" class="plain" aria-label={`Remove entry ${i + 1} of the mix`} onClick={() => form.edit((text) => set(text, [...path, i], undefined))}>Remove</button>
          </PartForm>
        </div>
      ))}
      <Picker class="plain small more" title="Add to the mix" choices={() => choicesOf(form, "workload", (text, use) => set(text, [...path, entries], use))}>Add to the mix…</Picker>
    </>
  );
}

/** Is the form of a platform, a workload, or an entry of a mix. */
export function PartForm({ part, path, children }: { part: Part; path: Path; children?: ComponentChildren }) {
  const form = useForm();
  const { scenario, catalog } = form;
  const { use, keys } = specOf(at(scenario, path));
  const entry = entryOf(catalog, part, use);
  const [hosts, mix, tasks] = ["hosts", "mix", "tasks"].map((key) => keys.get(key)).map((list) => (use === undefined && Array.isArray(list) ? list : undefined));
  const prefix = `${path.join(".")}.`;
  const swept = [prefix.slice(0, -1), `${prefix}use`].find((axis) => at(scenario, ["sweep", axis]) != null);
  const written = hosts ? "hosts" : mix ? "mix" : keys.has("tasks") || keys.has("transfers") ? "written out" : part === "platform" ? "default" : "choose one";
  const about = swept ? `The sweep sets ${swept}, in place of this.` : tasks ? `Its list of ${count(tasks.length, "task")} is edited in the YAML.` : entry?.description;
  const choices = () => [
    ...(part === "platform" ? otherPlatforms(form, hosts !== undefined) : []),
    ...choicesOf(form, part, (text, name) => choose(text, catalog, part, path, name)),
  ];
  return (
    <>
      <div class="row">
        {path.length === 1 && <h2>{part === "platform" ? "Platform" : "Workload"}</h2>}
        <Picker class="chooser grow" title={`Choose a ${part}`} choices={choices}><span>{use ?? written}</span></Picker>
        {children}
      </div>
      {about && <p class="quiet small">{about}</p>}
      {hosts && <HostsTable path={[...path, "hosts"]} hosts={hosts} />}
      {mix && <Mix path={[...path, "mix"]} entries={mix.length} />}
      <Parameters
        key={use} path={path} prefix={prefix} parameters={parametersOf(catalog, part, use)} shownElsewhere={use === undefined ? writtenOutKeys[part] : []}
        leading={path.length > 1 ? 0 : Math.min(3, entry?.parameters.length ?? Number(part === "platform"))}
      />
    </>
  );
}
