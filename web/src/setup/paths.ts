// Paths count from the served folder, and have "/" on every system.

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]*$/, "");

/** Returns the path of a file in the folder of another. */
export const beside = (path: string, name: string): string => path.slice(0, path.lastIndexOf("/") + 1) + name;

/** Returns how a scenario names a file. Without a dot or a slash, a built-in name would prevail. */
export function seenFrom(scenario: string, file: string): string {
  const [folders, steps] = [scenario.split("/").slice(0, -1), file.split("/")];
  const parted = folders.findIndex((folder, i) => folder !== steps[i]);
  const shared = parted < 0 ? folders.length : parted;
  const path = "../".repeat(folders.length - shared) + steps.slice(shared).join("/");
  return /[./]/.test(path) ? path : `./${path}`;
}
