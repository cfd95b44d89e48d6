// A scenario's brokers, which are one key or an axis of its sweep, and its other axes.
import { set } from "./edit";
import { at, fromText, isMapping, type Path, print, read, toText, type Value } from "./value";

/** Returns the axis that names the brokers, if there is one. */
export function brokerAxis(scenario: Value | undefined): string | undefined {
  return ["broker", "broker.use"].find((axis) => at(scenario, ["sweep", axis]) != null);
}

export function brokerPaths(scenario: Value | undefined): Path[] {
  const axis = brokerAxis(scenario);
  const path = axis === undefined ? ["broker"] : ["sweep", axis];
  const value = at(scenario, path);
  return Array.isArray(value) ? value.map((_, i) => [...path, i]) : value == null ? [] : [path];
}

/** A second broker turns the key into an axis. */
export function addBroker(text: string, name: string): string {
  const scenario = read(text);
  const axis = brokerAxis(scenario);
  const old = at(scenario, axis === undefined ? ["broker"] : ["sweep", axis]);
  if (old == null) return set(text, ["broker"], name);
  if (axis === undefined) return set(set(text, ["sweep", "broker"], [old, name]), ["broker"], undefined);
  return Array.isArray(old) ? set(text, ["sweep", axis, old.length], name) : set(text, ["sweep", axis], [old, name]);
}

export function removeBroker(text: string, path: Path): string {
  const scenario = read(text);
  const axis = brokerAxis(scenario);
  return axis !== undefined && brokerPaths(scenario).length === 1 ? setAxis(text, axis, undefined) : set(text, path, undefined);
}

/** Sets the values of a swept path, or with undefined deletes it. A sweep goes with its last axis. */
export function setAxis(text: string, axis: string, values: Value | undefined): string {
  const sweep = at(read(text), ["sweep"]);
  const isLast = values === undefined && isMapping(sweep) && sweep.size === 1 && sweep.has(axis);
  return set(text, isLast ? ["sweep"] : ["sweep", axis], values);
}

/** Reads "a, b" as a list, and leaves a range, whether 1..5 or a map, as it is. Returns undefined if it is broken. */
export function listFromText(text: string): Value | undefined {
  text = text.trim();
  const whole = /^(-?\d+\.\.-?\d+$|\{\s*from\b)/.test(text) ? fromText(text) : undefined;
  const list = read(`[${text.replace(/,$/, "")}]`);
  const bracketed = Array.isArray(list) && list.length === 1 && Array.isArray(list[0]) ? list[0] : list;
  return whole ?? bracketed;
}

export function listToText(value: Value): string {
  if (!Array.isArray(value)) return toText(value);
  const bare = print(value).slice(1, -1);
  return print(listFromText(bare) ?? null) === print(value) ? bare : print(value);
}
