import { useState } from "preact/hooks";
import { asError } from "../api/http";
import { start } from "../setup/start";
import { ErrorNotice } from "../ui/Notice";

interface Props {
  name: string;
  description: string;
  /** Opens it in the editor. */
  link: string;
  load: () => Promise<{ path: string; text: string }>;
}

/** Is a scenario that runs with one click. */
export function ScenarioRow({ name, description, link, load }: Props) {
  const [starting, setStarting] = useState(false);
  const [error, setError] = useState<Error>();
  const run = () => {
    if (starting) return;
    setStarting(true);
    load().then(({ path, text }) => start(path, text)).catch((thrown: unknown) => setError(asError(thrown))).finally(() => setStarting(false));
  };
  return (
    <li>
      <div class="row">
        <div class="grow">
          <a href={link}><b>{name}</b></a>
          <p class="quiet">{description}</p>
        </div>
        <a class="button plain" href={link} aria-label={`Edit ${name}`}>Edit</a>
        <button type="button" aria-label={`Run ${name}`} aria-busy={starting} onClick={run}>{starting ? "Starting…" : "Run"}</button>
      </div>
      <ErrorNotice error={error} />
    </li>
  );
}
