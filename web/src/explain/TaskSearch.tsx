import { useId, useState } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import type { TaskName } from "../draw/data";
import { ask, type Runs } from "./api";
import { taskName } from "./words";

/** Is a field that finds tasks by words of their names and their jobs'. */
export function TaskSearch({ runs, onPick }: { runs: Runs; onPick: (task: TaskName) => void }) {
  const id = useId();
  const [text, setText] = useState("");
  const [at, setAt] = useState(0);
  const [isOpen, setOpen] = useState(false);
  const q = text.trim();
  const { value, error } = useLoad(async (signal) => ({ q, found: q ? await ask("search", { ...runs, q }, signal) : [] }), [q]);
  const found = value?.found ?? [], isFresh = value?.q === q, shows = isOpen && q !== "";
  const pick = (task?: TaskName) => {
    if (!task) return;
    setText("");
    onPick(task);
  };
  const move = (by: number) => {
    const next = (at + by + found.length) % Math.max(1, found.length);
    setAt(next);
    setOpen(true);
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
  };
  const keys: Record<string, (() => void) | undefined> = {
    ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: () => setOpen(false),
    // Whoever types quickly is ahead of the list.
    Enter: () => (isFresh ? pick(found[at]) : void ask("search", { ...runs, q }).then(([first]) => pick(first), () => setOpen(true))),
  };
  return (
    <div class="task-search">
      <input
        type="search" role="combobox" aria-label="Find a task" placeholder="Find a task by its name" autocomplete="off" value={text}
        aria-expanded={shows} aria-controls={id} aria-activedescendant={shows && found[at] ? `${id}-${at}` : undefined}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setAt(0);
          setOpen(true);
        }}
        onBlur={() => setOpen(false)}
        onKeyDown={(event) => {
          if (!keys[event.key] || q === "") return;
          event.preventDefault();
          keys[event.key]?.();
        }}
      />
      <ul id={id} role="listbox" aria-label="Tasks found" hidden={!shows} onMouseDown={(event) => event.preventDefault()}>
        {found.map((task, i) => <li key={i} id={`${id}-${i}`} role="option" aria-selected={i === at} onClick={() => pick(task)}>{taskName(task.job, task.task)}</li>)}
        {found.length === 0 && <li class="quiet" role="presentation">{error?.message ?? (isFresh ? "No task has such a name." : "Searching…")}</li>}
      </ul>
    </div>
  );
}
