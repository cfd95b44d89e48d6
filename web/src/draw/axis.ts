// The clock of a chart: its unit, its ticks, and the part of it that is in view.

export interface Unit {
  name: string;
  seconds: number;
}

/** Chooses the unit for a clock that reads up to some seconds, as the static figures do. */
export function unitFor(seconds: number): Unit {
  if (seconds >= 1e6) return { name: "days", seconds: 86400 };
  if (seconds >= 2e4) return { name: "h", seconds: 3600 };
  if (seconds >= 1e-2) return { name: "s", seconds: 1 };
  return seconds >= 1e-5 ? { name: "ms", seconds: 1e-3 } : { name: "µs", seconds: 1e-6 };
}

function numeral(x: number, decimals: number): string {
  const digits = Math.max(0, Math.min(20, decimals));
  return (x + 0).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Writes a time of the clock with enough digits to show a stretch of some seconds. */
export function reading(seconds: number, stretch: number, unit: Unit): string {
  const decimals = stretch > 0 ? 2 - Math.floor(Math.log10(stretch / unit.seconds)) : 3;
  return `${numeral(seconds / unit.seconds, decimals)} ${unit.name}`;
}

/** Returns about so many round times, at steps of 1, 2 or 5 times a power of ten. */
export function ticks(from: number, to: number, unit: Unit, wanted: number): { at: number; label: string }[] {
  const rough = (to - from) / unit.seconds / Math.max(2, wanted);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power * 1.4 >= rough) ?? 10);
  const found = [];
  for (let i = Math.ceil(from / unit.seconds / step); i * step * unit.seconds <= to; i++) {
    found.push({ at: i * step * unit.seconds, label: numeral(i * step, -Math.floor(Math.log10(step) + 1e-9)) });
  }
  return found;
}

/** A Range is the part of an axis that is in view. */
export class Range {
  from: number;
  to: number;

  constructor(
    readonly min: number,
    readonly max: number,
    private readonly least: number,
  ) {
    this.from = min;
    this.to = max;
  }

  get length(): number {
    return this.to - this.from;
  }

  get isWhole(): boolean {
    return this.length >= (this.max - this.min) * (1 - 1e-9);
  }

  share(value: number): number {
    return (value - this.from) / this.length;
  }

  value(share: number): number {
    return this.from + share * this.length;
  }

  show(from: number, to: number): void {
    const length = Math.min(Math.max(to - from, this.least), this.max - this.min);
    this.from = Math.max(this.min, Math.min(from, this.max - length));
    this.to = this.from + length;
  }

  /** Keeps the value at a share of the axis where it is. */
  zoom(factor: number, share: number): void {
    const length = Math.max(this.length / factor, this.least);
    const from = this.value(share) - share * length;
    this.show(from, from + length);
  }

  move(share: number): void {
    this.show(this.value(share), this.value(1 + share));
  }
}
