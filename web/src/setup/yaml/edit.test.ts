import assert from "node:assert/strict";
import { test } from "node:test";
import { set } from "./edit";
import { at, fromText, isMapping, type Path, print, read, toText, type Value } from "./value";

const mapping = (entries: Record<string, Value>): Value => new Map(Object.entries(entries));

const cases: [string, string, Path, Value | undefined, string][] = [
  ["only the value changes", "# top\nseed:   1   # why\nx: [ 1e3,010 ]\n", ["seed"], "2", "# top\nseed:   2   # why\nx: [ 1e3,010 ]\n"],
  ["an empty text", "", ["seed"], "2", "seed: 2\n"],
  ["only a comment", "# top", ["sweep", "a"], ["1"], "# top\nsweep:\n  a: [1]\n"],
  ["a key without a value", "seed: # why\nx: 1", ["seed"], "2", "seed: 2 # why\nx: 1"],
  ["a new key goes last", "a:\n    b: 1 # one\n# on c\nc: 2\n", ["a", "d"], "3", "a:\n    b: 1 # one\n    d: 3\n# on c\nc: 2\n"],
  ["in brackets", "a: {b: 1}\n", ["a", "c"], "x:y=1,z=2", 'a: {b: 1, c: "x:y=1,z=2"}\n'],
  ["a list at its key's indent", "a:\n- x\n- y: 1\nb: 1\n", ["a", 2], "z", "a:\n- x\n- y: 1\n- z\nb: 1\n"],
  ["a map after a dash", "a:\n  - b: 1\n    c: 2\n", ["a", 0, "b"], undefined, "a:\n  - c: 2\n"],
  ["the last of a block", "a:\n  - b\nc: 1\n", ["a", 0], undefined, "a: []\nc: 1\n"],
  ["a deleted line's comment stays", "a: 1 # one\nb: 2\n", ["a"], undefined, "# one\nb: 2\n"],
  ["so do those of a block", "a:\n  # inner\n  b: '#no' # two\nc: 1\n", ["a"], "x", "# inner\na: x # two\nc: 1\n"],
  ["a table gets its lines", "a: x\n", ["a"], mapping({ hosts: [mapping({ name: "h" })] }), "a:\n  hosts:\n    - {name: h}\n"],
  ["an alias is spelt out, and its anchor left", "a: &x {b: 1}\nc: *x\n", ["c", "d"], "2", "a: &x {b: 1}\nc: {b: 1, d: 2}\n"],
  ["an anchor stays", "a: &x 1\nc: *x\n", ["a"], "2", "a: &x 2\nc: *x\n"],
  ["a merged key is overridden", "a: &x {b: 1}\nc: {<<: *x}\n", ["c", "b"], undefined, "a: &x {b: 1}\nc: {<<: *x, b: null}\n"],
  ["JSON", '{\n  "a": "x",\n  "b": 2\n}\n', ["a"], "y", '{\n  "a": "y",\n  "b": 2\n}\n'],
];

for (const [name, before, path, value, after] of cases) {
  test(name, () => assert.equal(set(before, path, value), after));
}

test("what cannot be changed safely is refused", () => {
  assert.throws(() => set("a: [1\n", ["b"], "2"), /mended first/);
  assert.throws(() => set("a: &x [*x]\n", ["b"], "2"), /mended first/);
  assert.throws(() => set("- a\n", ["b"], "2"), /mended first/);
  assert.throws(() => set("a: &x 1\nb: *x\n", ["a"], undefined), /cannot change a /);
});

const awkward = ["", " a", "a ", "null", "~", "Null", "a: b", "a:", "a #b", "#a", "- a", "-", "-1", "*a", "&a", "!a", "[a", "a]", "a,b", "'a'", '"', "a\nb", "<<", "%a", "? a", "é", "<img src=x onerror=alert(1)>"];

test("any text comes back as it went in", () => {
  for (const text of awkward) {
    assert.equal(at(read(set("a: 1\n", ["a"], text)), ["a"]), text);
    assert.equal(at(read(set("a: [1]\n", ["a", 0], text)), ["a", 0]), text);
    assert.equal(fromText(toText(text)), text);
  }
});

const sample = `# 1
platform:   # 2
  hosts:
    # 3
    - name: a   # 4
      tags: [x, "y", ]
    -   {name: b,   # 5
         cores: 2}
    -
      name: c
    - - nested
      - list

  note: |
    text
    # no comment
  empty:
  folded: a
    b
# 6
workload: {tasks: [{id: a}, [], {}], k: }
"quoted key": 'x'   # 7
last:
- 1
- 2`;

function paths(value: Value | undefined, path: Path = []): Path[] {
  const steps = isMapping(value) ? [...value.keys()] : Array.isArray(value) ? [...value.keys()] : [];
  const fresh = isMapping(value) ? ["fresh"] : Array.isArray(value) ? [value.length] : [];
  return [...fresh.map((step) => [...path, step]), ...steps.flatMap((step) => [[...path, step], ...paths(at(value, [step]), [...path, step])])];
}

test("every edit of every place means what the same edit of the values does, and keeps all comments", () => {
  for (const path of paths(read(sample))) {
    for (const value of [undefined, "v", "n:k=1,l=2", ["p", "q"], mapping({ hosts: [mapping({ name: "h" })] })]) {
      const wanted = read(sample);
      const [parent, step] = [at(wanted, path.slice(0, -1)), path.at(-1)];
      if (Array.isArray(parent)) parent.splice(Number(step), 1, ...(value === undefined ? [] : [value]));
      else if (isMapping(parent) && value === undefined) parent.delete(String(step));
      else if (isMapping(parent) && value !== undefined) parent.set(String(step), value);
      const edited = set(sample, path, value);
      assert.equal(print(read(edited) ?? null), print(wanted ?? null), edited);
      assert.equal(edited.match(/# \d/g)?.sort().join(""), "# 1# 2# 3# 4# 5# 6# 7", edited);
    }
  }
});
