import { useAction } from "../api/useAction";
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
  const action = useAction();
  const run = () => action.start(() => load().then(({ path, text }) => start(path, text)));
  return (
    <li>
      <div class="row">
        <div class="grow">
          <a href={link}><b>{name}</b></a>
          <p class="quiet">{description}</p>
        </div>
        <a class="button plain" href={link} aria-label={`Edit ${name}`}>Edit</a>
        <button type="button" aria-label={`Run ${name}`} aria-busy={action.busy} onClick={run}>{action.busy ? "Starting…" : "Run"}</button>
      </div>
      <ErrorNotice error={action.error} />
    </li>
  );
}
