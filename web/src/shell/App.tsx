import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { asError } from "../api/http";
import { ExplainView } from "../explain/ExplainView";
import { HomeView } from "../home/HomeView";
import { ResultView } from "../results/ResultView";
import { RunView } from "../results/RunView";
import { SetupView } from "../setup/SetupView";
import { Empty, ErrorNotice } from "../ui/Notice";
import { href, useRoute } from "./router";
import { setTheme, useTheme } from "./theme";

const views: Record<string, { title: string; View: ComponentType } | undefined> = {
  "/": { title: "Start", View: HomeView },
  "/setup": { title: "Set up", View: SetupView },
  "/result": { title: "Result", View: ResultView },
  "/run": { title: "Run", View: RunView },
  "/explain": { title: "Explain", View: ExplainView },
};

function NoView() {
  return <Empty>Nothing has this address. <a href="#/">Go to the start.</a></Empty>;
}

/** Keeps the rest of the page alive when a view throws. */
function Guarded({ View }: { View: ComponentType }) {
  const [thrown, retry] = useErrorBoundary() as [unknown, () => void];
  return thrown ? <ErrorNotice error={asError(thrown)} retry={retry} /> : <View />;
}

export function App() {
  const { path, params } = useRoute();
  const { title, View } = views[path] ?? { title: "Not found", View: NoView };
  const dir = path === "/setup" ? undefined : (params.get("dir") ?? undefined); // the editor outlives its source's address
  const other = useTheme() === "dark" ? "light" : "dark";
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = [dir, title, "Gridloom"].filter(Boolean).join(" · ");
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [title, dir]);
  const current = (of: string) => (path === of ? "page" : undefined);
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#/">Gridloom</a>
        <nav aria-label="Views">
          <a href="#/" aria-current={current("/")}>Start</a>
          <a href="#/setup" aria-current={current("/setup")}>Set up</a>
          {dir !== undefined && <a href={href("/result", { dir })} aria-current={current("/result")}>{dir}</a>}
          {(path === "/run" || path === "/explain") && <a href={location.hash} aria-current="page">{title}</a>}
        </nav>
        <button type="button" class="plain" onClick={() => setTheme(other)}>{other === "dark" ? "Dark" : "Light"} theme</button>
      </header>
      <main ref={main} tabIndex={-1}>
        <Guarded key={`${path}?${dir ?? ""}`} View={View} />
      </main>
    </>
  );
}
