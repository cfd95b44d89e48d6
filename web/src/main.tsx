import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { App } from "./shell/App";
import { startTheme } from "./shell/theme";

startTheme();
render(<App />, document.body);
