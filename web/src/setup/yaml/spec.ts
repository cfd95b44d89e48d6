// A platform, a workload or a broker, in any of its spellings: name, name:key=value,…, or a map.
// The rules of the short form are those of Expand in internal/input/config.
import { set } from "./edit";
import { at, fromText, isMapping, type Mapping, type Path, print, read, type Value } from "./value";

export interface Spec {
  /** A name or a file. What is written out has none. */
  use?: string;
  keys: Mapping;
}

const firstParameter = /:\s*[A-Za-z_][\w.]*\s*=/;

function split(short: string): { use: string; parts: string[] } {
  const colon = short.search(firstParameter);
  if (colon < 0) return { use: short, parts: [] };
  const parts = [""];
  let depth = 0;
  for (const [token] of short.slice(colon + 1).matchAll(/"(?:\\.|[^"\\])*"?|'[^']*'?|[^]/g)) {
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
    parts.push(token === "," && depth === 0 ? "" : (parts.pop() ?? "") + token);
  }
  return { use: short.slice(0, colon), parts: parts.filter((part) => part !== "") };
}

const join = (use: string, parts: string[]) => (parts.length > 0 ? `${use}:${parts.join(",")}` : use);
const keyOf = (part: string) => part.replace(/=[^]*/, "").trim();

export function specOf(value: Value | undefined): Spec {
  if (typeof value === "string") {
    const { use, parts } = split(value);
    const texts = parts.map((part) => [keyOf(part), part.replace(/^[^=]*=?/, "")] as const);
    return { use, keys: new Map(texts.map(([key, text]) => [key, fromText(text) ?? (text.trim() === "null" ? null : text)])) };
  }
  const keys = new Map(isMapping(value) ? value : []);
  const use = keys.get("use");
  keys.delete("use");
  return { use: typeof use === "string" ? use : undefined, keys };
}

/** Sets a key of the spec at a path, or with undefined deletes it, in the spelling that the spec has. */
export function setKey(text: string, path: Path, key: string, value: Value | undefined): string {
  const old = at(read(text), path);
  if (typeof old !== "string") return set(text, [...path, key], value);
  const { use, parts } = split(old);
  const bare = typeof value === "string" && fromText(value) === value && !/[,[\]{}"']/.test(value);
  const written = value === undefined ? [] : [`${key}=${bare ? value : print(value)}`];
  const index = parts.findIndex((part) => keyOf(part) === key);
  return set(text, path, join(use, parts.toSpliced(index < 0 ? parts.length : index, 1, ...written)));
}

/** Makes the spec at a path use another name or file, or none, and deletes the keys that do not go with that. */
export function setUse(text: string, path: Path, use: string | undefined, dropped: readonly string[]): string {
  const old = at(read(text), path);
  const kept = new Map([...specOf(old).keys].filter(([key]) => !dropped.includes(key)));
  if (use === undefined && kept.size === 0) return set(text, path, undefined);
  const canBeShort = use !== undefined && !firstParameter.test(use);
  if (canBeShort && typeof old === "string") return set(text, path, join(use, split(old).parts.filter((part) => kept.has(keyOf(part)))));
  if (canBeShort && kept.size === 0) return set(text, path, use);
  if (!isMapping(old)) {
    text = set(text, path, new Map(use === undefined ? [] : [["use", use]]));
    return [...kept].reduce((edited, [key, value]) => set(edited, [...path, ...key.split(".")], value), text);
  }
  return dropped.reduce((edited, key) => set(edited, [...path, key], undefined), set(text, [...path, "use"], use));
}
