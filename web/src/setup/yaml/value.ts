// A scenario as plain values. As in the simulator, every scalar is a text, so 1e3 and 010 keep their spelling.
import { type Document, isNode, parseDocument, visit } from "yaml";

export type Value = string | null | Value[] | Mapping;
export type Mapping = Map<string, Value>;
export type Path = readonly (string | number)[];

export const isMapping = (value: Value | undefined): value is Mapping => value instanceof Map;

export function parse(text: string): Document.Parsed {
  return parseDocument(text, { schema: "failsafe", customTags: ["null"], merge: true, prettyErrors: false });
}

/** Finds an alias inside its own anchor, whose value would have no end. */
function isEndless(document: Document): boolean {
  let found = false;
  visit(document, {
    Alias(_, alias, outer) {
      found ||= outer.some((node) => isNode(node) && node.anchor === alias.source);
    },
  });
  return found;
}

/** Returns undefined if the document is broken. */
export function valueOf(document: Document): Value | undefined {
  try {
    return document.errors.length > 0 || isEndless(document) ? undefined : (document.toJS({ mapAsMap: true, maxAliasCount: 10_000 }) as Value);
  } catch {
    return undefined; // an alias without its anchor
  }
}

export const read = (text: string): Value | undefined => valueOf(parse(text));

export function at(value: Value | undefined, path: Path): Value | undefined {
  for (const step of path) {
    value = isMapping(value) ? value.get(String(step)) : Array.isArray(value) ? value[Number(step)] : undefined;
  }
  return value;
}

const plainInFlow = /^(?!null$)(?:[\p{L}\p{N}_./$(+]|-(?=\S))(?:[\p{L}\p{N}_./$()+*=|<>%@ -]*[\p{L}\p{N}_./$()+*=|<>%@-])?$/iu;

/** Writes a value on one line. Outside a list or a map in brackets, name:key=value needs no quotes. */
export function print(value: Value, inFlow = true): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return `[${value.map((item) => print(item)).join(", ")}]`;
  if (isMapping(value)) return `{${[...value].map(([key, item]) => `${print(key)}: ${print(item)}`).join(", ")}}`;
  return plainInFlow.test(inFlow ? value : value.replace(/(?<=.)(:(?=\S)|[,[\]{}])/g, "/")) ? value : JSON.stringify(value);
}

/** Reads what follows key= in a flag or a short form, and what is typed into a field. Returns undefined if it is broken. */
export function fromText(text: string): Value | undefined {
  text = text.trim();
  return text === "null" ? null : /^[[{"']/.test(text) ? read(text) : text;
}

/** Is the inverse of `fromText`. */
export function toText(value: Value): string {
  return typeof value === "string" && fromText(value) === value ? value : print(value);
}
