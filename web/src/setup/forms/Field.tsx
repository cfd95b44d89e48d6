import { useState } from "preact/hooks";
import type { Parameter } from "../api";
import { listFromText, listToText } from "../yaml/sweep";
import { fromText, toText, type Value } from "../yaml/value";

interface Props {
  parameter: Pick<Parameter, "name" | "type" | "shape" | "default" | "choices" | "required">;
  value: Value | undefined;
  /** Undefined leaves the key to its default. */
  onChange: (value: Value | undefined) => void;
  label?: string;
  id?: string;
  describedBy?: string;
}

/** Is the control of one key. Whether a value suits the key is for the simulator to say. */
export function Field({ parameter, value, onChange, label, id, describedBy }: Props) {
  const [typed, setTyped] = useState<string>();
  const [read, write] = parameter.shape === "list" ? [listFromText, listToText] : [fromText, toText];
  const text = typed ?? (value == null ? "" : write(value));
  const shared = { id, name: parameter.name, "aria-label": label, "aria-describedby": describedBy };
  const choices = parameter.type === "bool" ? ["true", "false"] : parameter.choices;
  if (choices && parameter.shape === "value") {
    return (
      <select {...shared} class={text ? undefined : "unset"} value={text} onChange={(event) => onChange(fromText(event.currentTarget.value) || undefined)}>
        <option value="">({parameter.default ?? "default"})</option>
        {[...new Set([...choices, text])].filter(Boolean).map((choice) => <option key={choice} value={choice}>{choice}</option>)}
      </select>
    );
  }
  const onInput = (input: string) => {
    setTyped(input);
    const parsed = read(input);
    if (input.trim() !== "" && parsed !== undefined) onChange(parsed);
  };
  // An emptied field keeps its key until it is left, so that a value typed anew keeps its place and its comment.
  const finish = () => {
    if (typed?.trim() === "") onChange(undefined);
    setTyped(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") finish();
  };
  return (
    <input
      {...shared}
      value={text}
      placeholder={parameter.default ?? (parameter.required ? "required" : parameter.type)}
      aria-invalid={typed !== undefined && read(typed) === undefined}
      autocomplete="off"
      spellcheck={false}
      onInput={(event) => onInput(event.currentTarget.value)}
      onBlur={finish}
      onKeyDown={onKeyDown}
    />
  );
}
