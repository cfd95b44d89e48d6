
// unitFor chooses the unit for a clock that reads up to some seconds, as the static figures do.
function unitFor(seconds) {
  if (seconds >= 1e6) return { name: "days", seconds: 86400 };
  if (seconds >= 2e4) return { name: "h", seconds: 3600 };
  if (seconds >= 1e-2) return { name: "s", seconds: 1 };
  return seconds >= 1e-5 ? { name: "ms", seconds: 1e-3 } : { name: "µs", seconds: 1e-6 };
}

function numeral(x, decimals) {
  const digits = Math.max(0, Math.min(20, decimals));
  return (x + 0).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

// reading writes a time of the clock with enough digits to show a stretch of some seconds.
function reading(seconds, stretch, unit) {
  const decimals = stretch > 0 ? 2 - Math.floor(Math.log10(stretch / unit.seconds)) : 3;
  return `${numeral(seconds / unit.seconds, decimals)} ${unit.name}`;
}

// ticks returns about so many round times, at steps of 1, 2 or 5 times a power of ten.
function ticks(from, to, unit, wanted) {
  const rough = (to - from) / unit.seconds / Math.max(2, wanted);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power * 1.4 >= rough);
  const found = [];
  for (let i = Math.ceil(from / unit.seconds / step); i * step * unit.seconds <= to; i++) {
    found.push({ at: i * step * unit.seconds, label: numeral(i * step, -Math.floor(Math.log10(step) + 1e-9)) });
  }
  return found;
}

// A Range is the part of an axis that is in view.
class Range {
  constructor(min, max, least) {
    Object.assign(this, { min, max, least, from: min, to: max });
  }

  get length() {
    return this.to - this.from;
  }

  share(value) {
    return (value - this.from) / this.length;
  }

  value(share) {
    return this.from + share * this.length;
  }

  show(from, to) {
    const length = Math.min(Math.max(to - from, this.least), this.max - this.min);
    this.from = Math.max(this.min, Math.min(from, this.max - length));
    this.to = this.from + length;
  }

  // zoom keeps the value at a share of the axis where it is.
  zoom(factor, share) {
    const length = Math.max(this.length / factor, this.least);
    const from = this.value(share) - share * length;
    this.show(from, from + length);
  }

  move(share) {
    this.show(this.value(share), this.value(1 + share));
  }
}
