import "./home.css";
import { getServer } from "../api/server";
import { useLoad } from "../api/useLoad";
import { Drafts } from "./Drafts";
import { Examples } from "./Examples";
import { Folder } from "./Folder";

export function HomeView() {
  const server = useLoad(getServer, []).value;
  return (
    <div class="home stack">
      <div class="row">
        <div class="grow">
          <h1>Choose a broker, run it, and see why it won</h1>
          <p class="quiet">Scenarios and results are ordinary files in <code>{server?.folder ?? "the served folder"}</code>.</p>
        </div>
        <a class="button primary" href="#/setup?new">Set up a scenario</a>
      </div>
      <div class="columns">
        <Examples />
        <div class="stack">
          <Drafts />
          <Folder />
        </div>
      </div>
      <footer class="quiet small">Gridloom {server?.version}</footer>
    </div>
  );
}
