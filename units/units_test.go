package units

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestParse(t *testing.T) {
	for d, want := range map[*dimension]map[string]float64{
		&duration: {"50us": 50e-6, "2h": 7200, "1.0E-4s": 1e-4, "3": 3, "1.5 min": 90, "inf": math.Inf(1), "-0": 0, ".5": 0.5,
			"01:30:00": 5400, "100:00:01": 360001, "1-00:00:00": 86400, "2-12": 216000, "1-01:30": 91800, "0 days 00:00:01.500000": 1.5, "2 days": 172800,
			"1 day, 2:00:00": 93600, "UNLIMITED": math.Inf(1)},
		&work:      {"1e5MI": 1e11, "0.5MI": 5e5, "1.1Gf": 1.1e9, "2Ef": 2e18, "0": 0},
		&speed:     {"17950MIPS": 1.795e10, "5.2297E9f": 5.2297e9, "2kiloflops": 2000, "1 Gflop/s": 1e9},
		&size:      {"4GiB": 4 << 30, "18MB": 18e6, "8bit": 1, "1KB": 1000, "16G": 16 << 30, "512Mi": 512 << 20, "1.5K": 1536},
		&bandwidth: {"1Gbps": 125e6, "125MBps": 125e6, "1 GB/s": 1e9, "8Kibps": 1024},
		&energy:    {"2kWh": 7.2e6},
	} {
		for text, value := range want {
			var got float64
			if err := d.parse(text, &got); err != nil || math.Float64bits(got) != math.Float64bits(value) {
				t.Errorf("%s %q = %v, %v; want %v", d.name, text, got, err, value)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for d, want := range map[*dimension]map[string]string{
		&duration: {"-1": "negative", "NaN": "NaN", "5 parsecs": `unknown unit "parsecs"`, "": "number", "1e999": "too large", "1e308w": "too large", "0x10": "unit",
			"30:00": "hours and minutes, or", "00:60:00": "unit", "-1:00:00": "unit", "2024-01-02": "unit", "2024-01-02 00:00:00": "unit"},
		&size:      {"1Gbps": "unknown unit", "1mB": "unknown unit", "GB": "number", "1,5GB": "decimals or thousands", "-inf": "number"},
		&bandwidth: {"0": "positive", "1GB": "unknown unit", "1G": "unknown unit"},
		&speed:     {"0f": "positive", "1Gif": "unknown unit"},
	} {
		for text, cause := range want {
			if err := d.parse(text, new(float64)); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s %q: got %v, want an error with %q", d.name, text, err, cause)
			}
		}
	}
}

func TestPrintedQuantitiesReadBack(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		value := math.Pow(10, rapid.Float64Range(-9, 25).Draw(t, "exponent"))
		for d, text := range map[*dimension]string{
			&duration: Seconds(value).String(), &work: Flop(value).String(), &speed: Speed(value).String(),
			&size: Bytes(value).String(), &bandwidth: Bandwidth(value).String(),
			&power: Watts(value).String(), &energy: Joules(value).String(),
		} {
			var got float64
			if err := d.parse(text, &got); err != nil || math.Abs(got-value) > 5.01e-4*value {
				t.Fatalf("%v printed as %q and read as %v, %v", value, text, got, err)
			}
		}
	})
}

func FuzzQuantities(f *testing.F) {
	for _, seed := range []string{"1.5e3 ms", "20Gf", "4GiB", "1 GB/s", "inf", "2kWh", "1,000", "-0", "1-02:03:04.5", "2 days, 0:00:01", "1-12:30", "UNLIMITED", "16Gi"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fuzzQuantity[Seconds](t, text)
		fuzzQuantity[Flop](t, text)
		fuzzQuantity[Speed](t, text)
		fuzzQuantity[Bytes](t, text)
		fuzzQuantity[Bandwidth](t, text)
		fuzzQuantity[Watts](t, text)
		fuzzQuantity[Joules](t, text)
	})
}

// fuzzQuantity checks that what is read is not negative, and prints as what reads back to four digits.
func fuzzQuantity[Q ~float64, P interface {
	*Q
	Parse(string) error
	String() string
}](t *testing.T, text string) {
	var q, again Q
	if P(&q).Parse(text) != nil {
		return
	} else if q < 0 || math.IsNaN(float64(q)) {
		t.Fatalf("%q is %v", text, float64(q))
	}
	const nearOverflow = 1e308 // where rounding up leaves the range
	if err := P(&again).Parse(P(&q).String()); q < nearOverflow && (err != nil || max(q-again, again-q) > q/1000) {
		t.Fatalf("%q prints as %s, which is %v, %v", text, P(&q).String(), float64(again), err)
	}
}
