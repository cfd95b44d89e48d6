import { useEffect, useMemo, useState } from "preact/hooks";
import { useAction } from "../api/useAction";
import { href, navigate } from "../shell/router";
import { ErrorNotice } from "../ui/Notice";
import { ended, startAgain } from "./again";
import type { Run } from "./api";

/** Leads to the explanation of a run against another broker on its instance. One that has no run there is run first. */
export function Against({ dir, run }: { dir: string; run: Run }) {
  const rivals = run.rivals ?? [];
  const [picked, setPicked] = useState<string>();
  const [started, setStarted] = useState<string>();
  const action = useAction();
  const leaving = useMemo(() => new AbortController(), []);
  useEffect(() => () => leaving.abort(), []);
  const others = (run.catalog ?? []).filter((name) => name !== run.broker && !rivals.some((rival) => rival.broker === name));
  const broker = picked ?? rivals[0]?.broker ?? others.find((name) => name === "heft" || name === "round-robin") ?? "";
  const explain = async () => {
    const rival = rivals.find((each) => each.broker === broker);
    if (rival) {
      navigate(href("/explain", { dir, a: run.run, b: rival.run }));
      return;
    }
    const begun = await startAgain(dir, run, broker);
    setStarted(begun.dir);
    const result = await ended(begun, leaving.signal);
    if (result.state !== "done") throw new Error(`The run of ${broker} has ${result.state}${result.cause ? `: ${result.cause}` : "."}`);
    if (!leaving.signal.aborted) navigate(href("/explain", { dir, a: run.run, dir2: result.dir, b: 0 }));
  };
  const options = (label: string, names: string[]) => names.length > 0 && <optgroup label={label}>{names.map((name) => <option key={name} value={name}>{name}</option>)}</optgroup>;
  return (
    <>
      <div class="row against">
        <button type="button" class="primary" aria-disabled={action.busy} onClick={() => action.start(explain)}>Explain against</button>
        <select aria-label="The other broker" value={broker} onChange={(event) => setPicked(event.currentTarget.value)}>
          {options("In this sweep", rivals.map((rival) => rival.broker))}
          {options("Run it on this instance", others)}
        </select>
        {action.busy && started && <a role="status" href={href("/result", { dir: started })}>Running {started}…</a>}
      </div>
      {action.error && <div class="trouble"><ErrorNotice error={action.error} /></div>}
    </>
  );
}
