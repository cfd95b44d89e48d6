import assert from "node:assert/strict";
import { test } from "node:test";
import { freeStem, seenFrom } from "./paths";

test("a file is named from its scenario's folder", () => {
  assert.equal(seenFrom("s.yaml", "logs/a.swf"), "logs/a.swf");
  assert.equal(seenFrom("a/b/s.yaml", "a/c/d.swf"), "../c/d.swf");
  assert.equal(seenFrom("a/s.yaml", "a/bag"), "./bag");
});

test("a name that is taken gets the next number", () => {
  assert.equal(freeStem("a", () => false), "a");
  assert.equal(freeStem("a-2", (stem) => ["a", "a-2"].includes(stem)), "a-3");
});
