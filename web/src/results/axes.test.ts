import assert from "node:assert/strict";
import { test } from "node:test";
import type { Chart } from "./api";
import { fitNames, rangeUp } from "./axes";

function chartOf(low: number, high: number, ...values: number[]): Chart {
  const line = { name: "a", color: 0, means: [{ n: 2, mean: (low + high) / 2, low, high }], dots: values.map((value, run) => ({ place: 0, run, value })) };
  return { scale: { label: "", names: ["a"], positions: [0], numeric: false }, lines: [line], all_lines: 1, all_places: 1, all_dots: values.length };
}

test("an axis goes below 0 only if a run does", () => {
  assert.deepEqual(rangeUp(chartOf(-5, 15, 4, 6), true, false), [0, 16]);
  assert.deepEqual(rangeUp(chartOf(-5, 15, -1, 11), false, false), [-6, 16]);
});

test("an axis holds the runs only while they are shown", () => {
  assert.deepEqual(rangeUp(chartOf(40, 60, 10, 110), true, false), [5, 115]);
  assert.deepEqual(rangeUp(chartOf(40, 60, 10, 110), false, false), [39, 61]);
});

test("names that would overlap are left out", () => {
  assert.deepEqual(fitNames(["10", "20", "30"], [0, 15, 30], 1000), ["10", null, "30"]);
});
