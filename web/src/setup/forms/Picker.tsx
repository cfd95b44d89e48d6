import type { ComponentChildren } from "preact";
import { useLayoutEffect, useId, useRef, useState } from "preact/hooks";
import { Dialog } from "../../ui/Dialog";
import { Empty } from "../../ui/Notice";

export interface Choice {
  name: string;
  description: string;
  group: string;
  pick: () => void;
}

const mostShown = 300;

/** Keeps the groups in order, but puts that of the very name first. */
function matching(choices: Choice[], search: string): Choice[] {
  const wanted = search.trim().toLowerCase();
  const found = choices.filter(({ name, description, group }) => wanted.split(/\s+/).every((word) => `${name} ${description} ${group}`.toLowerCase().includes(word)));
  const rank = ({ name }: Choice) => (name.toLowerCase() === wanted ? 0 : name.toLowerCase().includes(wanted) ? 1 : 2);
  const ranked = found.toSorted((a, b) => rank(a) - rank(b));
  const groups = [...new Set(ranked.map(({ group }) => group))];
  return ranked.toSorted((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group));
}

function Choices({ choices, close }: { choices: Choice[]; close: () => void }) {
  const id = useId();
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const found = matching(choices, search);
  const shown = found.slice(0, mostShown);
  useLayoutEffect(() => list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }), [active, search]);
  const pick = (choice: Choice | undefined) => {
    if (!choice) return;
    close();
    choice.pick();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    setActive(Math.max(0, Math.min(shown.length - 1, active + step)));
  };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    pick(shown[active]);
  };
  const onSearch = (text: string) => {
    setSearch(text);
    setActive(0);
  };
  return (
    <>
      <form class="row" onSubmit={onSubmit}>
        <input
          class="grow" role="combobox" aria-label="Search" aria-expanded aria-controls={id} aria-activedescendant={`${id}-${active}`} placeholder="Search" autofocus autocomplete="off"
          value={search} onInput={(event) => onSearch(event.currentTarget.value)} onKeyDown={onKeyDown}
        />
      </form>
      <div id={id} ref={list} role="listbox" class="choices scroll" tabIndex={-1}>
        {[...new Set(shown.map(({ group }) => group))].map((group) => (
          <div key={group} role="group" aria-label={group}>
            <h3 aria-hidden>{group}</h3>
            {shown.map((choice, i) => choice.group === group && (
              <div key={i} id={`${id}-${i}`} role="option" aria-selected={i === active} onClick={() => pick(choice)}>
                <b>{choice.name}</b> <span class="quiet">{choice.description}</span>
              </div>
            ))}
          </div>
        ))}
        {shown.length === 0 && <Empty>Nothing matches.</Empty>}
        {found.length > mostShown && <Empty>Search to find the other {found.length - mostShown}.</Empty>}
      </div>
    </>
  );
}

/** Is a button that opens a list to search and pick from. */
export function Picker({ title, choices, class: style, children }: { title: string; choices: () => Choice[]; class?: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" class={style} title={title} aria-haspopup="dialog" onClick={() => setOpen(true)}>{children}</button>
      {open && <Dialog title={title} onClose={close}><Choices choices={choices()} close={close} /></Dialog>}
    </>
  );
}
