import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Catalog, Entry, Parameter, Part } from "../api";
import type { Spec } from "../yaml/spec";
import type { Value } from "../yaml/value";

/** A Form is what all forms of a scenario share. */
export interface Form {
  scenario: Value;
  catalog: Catalog;
  /** Those of the served folder, by the names that the scenario would have for them. */
  files: { name: string; size: number }[];
  edit: (change: (text: string) => string) => void;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  const form = useContext(FormContext);
  if (!form) throw new Error("A form lies outside Forms.");
  return form;
}

/** The keys with which a part is written out, in place of a name or a file. */
export const writtenOutKeys: Record<Part, string[]> = { platform: ["hosts"], workload: ["tasks", "transfers", "mix"] };

export const entryOf = (catalog: Catalog, part: Part, use: string | undefined): Entry | undefined => catalog[`${part}s`].find(({ name }) => name === use);

/** Returns the parameters that a form offers for a name, a file or what is written out: first its own, then those that any has. */
export function parametersOf(catalog: Catalog, part: Part, use: Spec["use"]): Parameter[] {
  const own = entryOf(catalog, part, use)?.parameters;
  const common = catalog.common[part === "workload" && use !== undefined && !own ? "file" : part];
  const others = common.filter(({ name, shape }) => shape !== "nested" && !own?.some((parameter) => parameter.name === name));
  const isLeading = ({ name }: Parameter) => ["bandwidth", "latency", "topology"].includes(name);
  return [...(own ?? []), ...others.filter(isLeading), ...others.filter((parameter) => !isLeading(parameter))];
}
