import "./TakeAway.css";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { useAction } from "../api/useAction";
import { useRoute } from "../shell/router";
import { download } from "./download";
import { ErrorNotice } from "./Notice";

export type FigureFormat = "svg" | "pdf";

export interface Figure {
  /** The file's name, without its extension. */
  name: string;
  label?: string;
  /** The command that draws the same figure. */
  command?: string;
  load: (format: FigureFormat) => Promise<Blob>;
}

interface Props {
  command?: string;
  /** The scenario, as YAML. */
  scenario?: string;
  /** The file that the command expects it in. */
  scenarioName?: string;
  figures?: readonly Figure[];
  /** Further rows, made of `Copyable`. */
  children?: ComponentChildren;
}

/** Shows a text with a button that copies it. */
export function Copyable({ label, text, children }: { label: string; text: string; children?: ComponentChildren }) {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () => {
    navigator.clipboard.writeText(text).then(() => setOutcome("Copied"), () => setOutcome("Select it and copy"));
  };
  return (
    <section aria-label={label}>
      <div class="row">
        <h3 class="grow">{label}</h3>
        {children}
        <button type="button" aria-live="polite" onClick={copy}>{outcome ?? "Copy"}</button>
      </div>
      <pre tabIndex={0}>{text}</pre>
    </section>
  );
}

/** Returns the buttons that save a figure, and why that has failed. */
export function useSaving({ name, load }: Figure): { buttons: ComponentChildren; error?: Error } {
  const { busy, error, start } = useAction();
  const save = (format: FigureFormat) => start(async () => download(`${name}.${format}`, await load(format)));
  const buttons = (["svg", "pdf"] as const).map((format) => (
    <button key={format} type="button" aria-disabled={busy} onClick={() => save(format)}>Save {format.toUpperCase()}</button>
  ));
  return { buttons, error };
}

function FigureRow({ figure }: { figure: Figure }) {
  const { label = "Figure", command } = figure;
  const { buttons, error } = useSaving(figure);
  return (
    <>
      {command ? <Copyable label={label} text={command}>{buttons}</Copyable> : <section class="row" aria-label={label}><h3 class="grow">{label}</h3>{buttons}</section>}
      <ErrorNotice error={error} />
    </>
  );
}

/** Is the button in a view's heading that gives the view's address, command, scenario and figures. */
export function TakeAway({ command, scenario, scenarioName = "scenario.yaml", figures = [], children }: Props) {
  useRoute(); // the address is shown
  const id = useId();
  return (
    <>
      <button type="button" popovertarget={id}>Take it away</button>
      <div id={id} popover="auto" class="take-away" role="dialog" aria-label="Take it away">
        <Copyable label="Address" text={location.href} />
        {command && <Copyable label="Command" text={command} />}
        {figures.map((figure) => <FigureRow key={figure.name} figure={figure} />)}
        {children}
        {scenario && (
          <Copyable label="Scenario" text={scenario}>
            <button type="button" onClick={() => download(scenarioName.replace(/.*\//, ""), new Blob([scenario], { type: "application/yaml" }))}>Save YAML</button>
          </Copyable>
        )}
      </div>
    </>
  );
}
