// The theme is the system's until the user picks one. The root element's data-theme selects the CSS variables.
import { useEffect, useState } from "preact/hooks";
import { recall, remember } from "./storage";

export type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const present = (): Theme => (document.documentElement.dataset.theme === "dark" ? "dark" : "light");

function apply(theme: string | undefined): void {
  document.documentElement.dataset.theme = theme ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

export function startTheme(): void {
  apply(recall("theme"));
  system.addEventListener("change", () => apply(recall("theme")));
}

export function setTheme(theme: Theme): void {
  remember("theme", theme);
  apply(theme);
}

/** Returns the theme, so that what draws on a canvas can read the CSS variables again when it changes. */
export function useTheme(): Theme {
  const [theme, set] = useState(present);
  useEffect(() => {
    const follow = () => set(present());
    addEventListener("themechange", follow);
    return () => removeEventListener("themechange", follow);
  }, []);
  return theme;
}
