// Package units reads and writes quantities such as 50us, 20Gf, 4GiB and 1Gbps.
//
// A bare number is in seconds, flop, bytes or watts. No quantity is negative or
// NaN, and speeds and bandwidths are not zero either. Each type prints to four
// significant digits, in a form that it can read.
package units

// Seconds is a time. Its units are ps, ns, us, ms, s, m or min, h, d and w. It may also be
// written as 01:30:00, or with days as 1-00:00:00.
type Seconds float64

// Flop is an amount of computing: f, flop or flops with a decimal prefix, or MI
// (a million instructions, taken as 1e6 flop).
type Flop float64

// Speed is flop per second: f, flops or flop/s with a decimal prefix, or MIPS.
type Speed float64

// Bytes is a size: B or bit with a decimal (kB) or binary (KiB) prefix. K, M, G and T on
// their own are binary, as in Slurm.
type Bytes float64

// Bandwidth is bytes per second: Bps or B/s, or for bits bps, b/s or bit/s,
// with a decimal or binary prefix.
type Bandwidth float64

// Watts is a power: W with a decimal prefix.
type Watts float64

// Joules is an energy: J or Wh with a decimal prefix.
type Joules float64

// Parse reads a time.
func (q *Seconds) Parse(text string) error { return duration.parse(text, (*float64)(q)) }

// Parse reads an amount of computing.
func (q *Flop) Parse(text string) error { return work.parse(text, (*float64)(q)) }

// Parse reads a speed.
func (q *Speed) Parse(text string) error { return speed.parse(text, (*float64)(q)) }

// Parse reads a size.
func (q *Bytes) Parse(text string) error { return size.parse(text, (*float64)(q)) }

// Parse reads a bandwidth.
func (q *Bandwidth) Parse(text string) error { return bandwidth.parse(text, (*float64)(q)) }

// Parse reads a power.
func (q *Watts) Parse(text string) error { return power.parse(text, (*float64)(q)) }

// Parse reads an energy.
func (q *Joules) Parse(text string) error { return energy.parse(text, (*float64)(q)) }

func (q Seconds) String() string   { return formatSeconds(float64(q)) }
func (q Flop) String() string      { return formatDecimal(float64(q), "flop") }
func (q Speed) String() string     { return formatDecimal(float64(q), "flop/s") }
func (q Bytes) String() string     { return formatDecimal(float64(q), "B") }
func (q Bandwidth) String() string { return formatDecimal(float64(q), "B/s") }
func (q Watts) String() string     { return formatDecimal(float64(q), "W") }
func (q Joules) String() string    { return formatDecimal(float64(q), "J") }
