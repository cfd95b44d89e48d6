import assert from "node:assert/strict";
import { test } from "node:test";
import { setKey, setUse, specOf } from "./spec";
import { addBroker, brokerPaths, listFromText, listToText, removeBroker, setAxis } from "./sweep";
import { at, read } from "./value";

test("each spelling is read alike", () => {
  for (const text of [`w: 'bag:n=1, l=[a,b],s="x,y"'`, `w: {use: bag, n: 1, l: [a, b], s: "x,y"}`, "w:\n  n: 1\n  use: bag\n  l:\n  - a\n  - b\n  s: x,y"]) {
    assert.deepEqual(specOf(at(read(text), ["w"])), { use: "bag", keys: read(`{n: 1, l: [a, b], s: "x,y"}`) });
  }
  assert.deepEqual(specOf("C:\\logs\\a.swf"), { use: "C:\\logs\\a.swf", keys: new Map() });
});

test("a key is set in the spelling that is there", () => {
  assert.equal(setKey("w: bag # c", ["w"], "n", "1"), "w: bag:n=1 # c");
  assert.equal(setKey("w: bag:a.b=1e3,n=1,z=[1,2]", ["w"], "n", "2"), "w: bag:a.b=1e3,n=2,z=[1,2]");
  assert.equal(setKey("w: bag:n=1", ["w"], "n", undefined), "w: bag");
  assert.equal(setKey("w: bag:n=1", ["w"], "m", undefined), "w: bag:n=1");
  assert.equal(setKey("w: [a, b]", ["w", 1], "n", "1"), 'w: [a, "b:n=1"]');
  assert.equal(setKey("w: {use: bag, odd: [1]}", ["w"], "n", "1"), "w: {use: bag, odd: [1], n: 1}");
  assert.equal(setKey("w:\n  mix:\n    - bag\n    - {use: fft}", ["w", "mix", 0], "n", "1"), "w:\n  mix:\n    - bag:n=1\n    - {use: fft}");
  for (const value of ["a,b", "it's", "[", "a:b=1,c=2", " x", ["1", "a b"]]) {
    assert.deepEqual(specOf(at(read(setKey("w: bag:z=1", ["w"], "n", value)), ["w"])).keys, new Map([["z", "1"], ["n", value]]));
  }
});

test("another name keeps the keys that are not dropped", () => {
  assert.equal(setUse("w: bag:n=1,user=u", ["w"], "fft", ["n"]), "w: fft:user=u");
  assert.equal(setUse("p:\n  hosts: [{name: a}] # mine\n  latency: 1", ["p"], "switched", ["hosts"]), "p:\n  # mine\n  latency: 1\n  use: switched");
  assert.equal(setUse("p: {hosts: [{name: a}]}", ["p"], "switched", ["hosts"]), "p: switched");
  assert.equal(setUse("p: switched:latency=1,off.power=2", ["p"], undefined, []), "p: {latency: 1, off: {power: 2}}");
  assert.equal(setUse("p: switched\nw: bag", ["p"], undefined, []), "w: bag");
  assert.equal(setUse("w: bag", ["w"], "a:b=c.csv", []), 'w: {use: "a:b=c.csv"}');
});

test("brokers come and go", () => {
  const one = addBroker("seed: 1\n", "heft:adapt=pass");
  assert.equal(one, "seed: 1\nbroker: heft:adapt=pass\n");
  const three = addBroker(addBroker(one, "cpop"), "peft");
  assert.equal(three, 'seed: 1\nsweep:\n  broker: ["heft:adapt=pass", cpop, peft]\n');
  assert.deepEqual(brokerPaths(read(three)), [0, 1, 2].map((i) => ["sweep", "broker", i]));
  assert.equal(removeBroker(three, ["sweep", "broker", 1]), 'seed: 1\nsweep:\n  broker: ["heft:adapt=pass", peft]\n');
  assert.equal(removeBroker("seed: 1\nsweep: {broker: [a]}\n", ["sweep", "broker", 0]), "seed: 1\n");
  assert.equal(addBroker("broker: {adapt: pass}\nsweep: {broker.use: a}", "b"), "broker: {adapt: pass}\nsweep: {broker.use: [a, b]}");
});

test("the values of an axis are a list or a range", () => {
  for (const [typed, written] of [["0.1, 10,", "[0.1, 10]"], ["[1, 2]", "[1, 2]"], ["1..5", "1..5"], ["{from: 1, to: 2}", "{from: 1, to: 2}"], ["[1], [2]", "[[1], [2]]"], ["[[1]]", "[[1]]"]] as const) {
    const values = listFromText(typed);
    assert.equal(setAxis("sweep:\n  a: [1]\n", "b.c", values), `sweep:\n  a: [1]\n  b.c: ${written}\n`);
    assert.deepEqual(listFromText(listToText(values ?? null)), values);
  }
  assert.equal(listFromText("[1, "), undefined);
});
