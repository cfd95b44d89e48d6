import assert from "node:assert/strict";
import { test } from "node:test";
import { seenFrom } from "./paths";

test("a file is named from its scenario's folder", () => {
  assert.equal(seenFrom("s.yaml", "logs/a.swf"), "logs/a.swf");
  assert.equal(seenFrom("a/b/s.yaml", "a/c/d.swf"), "../c/d.swf");
  assert.equal(seenFrom("a/s.yaml", "a/bag"), "./bag");
});
