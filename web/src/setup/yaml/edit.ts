// Edits of YAML as text. Only the characters of what changes are replaced, since printing the tree
// anew would respace the rest. No comment is deleted: one that loses its place moves to the line above.
import { isMap, isNode, isScalar, isSeq, Lexer, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { at, isMapping, parse, type Path, print, read, type Value, valueOf } from "./value";

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** An Item is where a map's pair or a list's item lies. */
interface Item {
  key: string | number;
  start: number;
  end: number;
  value: ParsedNode | null;
  /** Just after the key, or at the item's dash. */
  lead: number;
}

const isCollection = (node: unknown): node is Collection => isMap(node) || isSeq(node);
const isBlock = (node: unknown): node is Collection => isCollection(node) && !node.flow;
const lineStart = (text: string, offset: number) => (offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1);
const lineEnd = (text: string, offset: number) => (text + "\n").indexOf("\n", offset);

/** Is the end of a node's own characters. The parser's end takes in the comments and line breaks after a block. */
function endOf(text: string, node: ParsedNode): number {
  const last = isBlock(node) ? itemsOf(text, node).at(-1) : undefined;
  return last?.end ?? text.slice(0, node.range[1]).trimEnd().length;
}

function itemsOf(text: string, collection: Collection): Item[] {
  if (isMap(collection)) {
    return collection.items.map(({ key, value }) => ({
      key: isScalar(key) ? key.source : "",
      start: key.range[0],
      lead: key.range[1],
      end: endOf(text, value ?? key),
      value,
    }));
  }
  const between = /(?:[\s,]|#.*)*/y;
  let end = collection.range[0] + (collection.flow ? 1 : 0);
  return collection.items.map((value, key) => {
    between.lastIndex = end;
    const start = end + (between.exec(text)?.[0].length ?? 0);
    end = isNode(value) ? endOf(text, value) : start;
    return { key, start, lead: start, end, value };
  });
}

function commentsIn(text: string, from: number, to: number): string[] {
  if (!text.slice(from, to).includes("#")) return [];
  const comments: string[] = [];
  let offset = 0;
  let inScalar = false;
  for (const token of new Lexer().lex(text)) {
    if (!inScalar && token.startsWith("#") && from <= offset && offset < to) comments.push(token);
    inScalar = token === "\x1f";
    if (!["\x02", "\x18", "\x1f"].includes(token)) offset += token.length; // those are the lexer's own marks
  }
  return comments;
}

function splice(text: string, from: number, to: number, insert: string): string {
  const line = lineStart(text, from);
  const indent = /^ */.exec(text.slice(line))?.[0] ?? "";
  const comments = commentsIn(text, from, to).map((comment) => `${indent}${comment}\n`);
  return text.slice(0, line) + comments.join("") + text.slice(line, from) + insert + text.slice(to);
}

/** Writes a value after the colon or the dash of a block, with a list of maps on lines of its own. */
function blockValue(value: Value, indent: string, open = false): string {
  const isTable = (item: Value): item is Value[] => Array.isArray(item) && item.length > 0 && item.every(isMapping);
  if (isTable(value)) return value.map((item) => `\n${indent}  - ${print(item)}`).join("");
  if (!isMapping(value) || value.size === 0 || !(open || [...value.values()].some(isTable))) return ` ${print(value, false)}`;
  return [...value].map(([key, item]) => `\n${indent}  ${print(key)}:${blockValue(item, `${indent}  `)}`).join("");
}

function replace(text: string, parent: Collection, item: Item, value: Value): string {
  const old = item.value;
  const quoted = isScalar(old) && old.type === "QUOTE_DOUBLE" && typeof value === "string";
  const inline = quoted ? JSON.stringify(value) : print(value, parent.flow === true);
  const indent = " ".repeat(item.start - lineStart(text, item.start));
  const block = isMap(parent) && !parent.flow ? blockValue(value, indent) : ` ${inline}`;
  if (old && !isBlock(old) && old.range[0] < item.end && !block.startsWith("\n")) return splice(text, old.range[0], item.end, inline);
  return splice(text, item.lead, item.end, (isMap(parent) ? ":" : "-") + (old?.anchor ? ` &${old.anchor}` : "") + block);
}

function append(text: string, parent: Collection, key: string | number, value: Value): string {
  const items = itemsOf(text, parent);
  const [first, last] = [items[0], items.at(-1)];
  if (parent.flow || !first || !last) {
    const entry = isMap(parent) ? `${print(String(key))}: ${print(value)}` : print(value);
    return last ? splice(text, last.end, last.end, `, ${entry}`) : splice(text, parent.range[0] + 1, parent.range[0] + 1, entry);
  }
  const indent = " ".repeat(first.start - lineStart(text, first.start));
  const entry = isMap(parent) ? `${print(String(key))}:${blockValue(value, indent, indent === "")}` : `- ${print(value, false)}`;
  const end = lineEnd(text, last.end);
  return splice(text, end, end, `\n${indent}${entry}`);
}

/** Takes out an item that is not the only one of a block. */
function cut(text: string, parent: Collection, items: Item[], item: Item): string {
  const [before, after] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]];
  const line = lineStart(text, item.start);
  if (!parent.flow && text.slice(line, item.start).trim() === "") return splice(text, line, lineEnd(text, item.end) + 1, "");
  if (after) return splice(text, item.start, after.start, "");
  return before ? splice(text, before.end, item.end, "") : splice(text, parent.range[0], parent.range[1], isMap(parent) ? "{}" : "[]");
}

/** Returns a value with another put at a path in it, or with undefined taken from there. */
function changed(old: Value | undefined, [step, ...rest]: Path, value: Value | undefined): Value | undefined {
  if (step === undefined) return value;
  const inner = changed(at(old, [step]), rest, value);
  if (typeof step === "number") return (Array.isArray(old) ? old : []).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
  const mapping = new Map(isMapping(old) ? old : []);
  if (inner === undefined) mapping.delete(step);
  else mapping.set(step, inner);
  return mapping;
}

function editIn(text: string, node: Collection, old: Value | undefined, path: Path, value: Value | undefined): string {
  const [step = "", ...rest] = path;
  const items = itemsOf(text, node);
  const item = items.find(({ key }) => key === step);
  const inner = at(old, [step]);
  const wanted = changed(inner, rest, value);
  // A key that << brings in can only be overridden, and null stands for none.
  if (!item) return append(text, node, step, wanted ?? null);
  if (wanted === undefined) return cut(text, node, items, item);
  const emptied = isBlock(item.value) && item.value.items.length === 1 && rest.length === 1 && value === undefined;
  const leadsIn = typeof rest[0] === "number" ? isSeq(item.value) : rest.length > 0 && isMap(item.value);
  return leadsIn && !emptied && isCollection(item.value) ? editIn(text, item.value, inner, rest, value) : replace(text, node, item, wanted);
}

/** Sets the value at a path, or with undefined deletes it. It throws rather than return a text that means something else. */
export function set(text: string, path: Path, value: Value | undefined): string {
  const document = parse(text);
  const old = valueOf(document);
  const same = (a: Value | undefined, b: Value | undefined) => print(a ?? null) === print(b ?? null);
  if (old === undefined || (old !== null && !isMapping(old))) throw new Error("The YAML must be mended first.");
  if (at(old, path) === undefined ? value === undefined : value !== undefined && same(at(old, path), value)) return text;
  const [key = ""] = path;
  const wanted = changed(old, path, value);
  const edited = isMap(document.contents)
    ? editIn(text, document.contents, old, path, value)
    : `${text.replace(/[^\n]$/, "$&\n")}${print(String(key))}:${blockValue(at(wanted, [key]) ?? null, "", true)}\n`;
  const result = read(edited);
  // Aliases follow their anchors, so only the path itself can be compared.
  if (result === undefined || !same(at(result, path), at(wanted, path))) {
    throw new Error(`The form cannot change ${path.join(".")} as it is written, perhaps for an alias of it. Change it in the YAML.`);
  }
  return edited;
}
