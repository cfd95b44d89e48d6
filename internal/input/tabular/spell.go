package tabular

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// speller returns what writes the values of a Parquet type as a user would type them. A duration
// gets its unit, and a date stays one, so that neither can be taken for a number of seconds.
func speller(t parquet.Type, durationUnit string) func(parquet.Value) string {
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimeType:
		durationUnit = map[time.Duration]string{time.Millisecond: "ms", time.Microsecond: "us", time.Nanosecond: "ns"}[logical.Unit.Value.Duration()]
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) string {
			return time.Unix(whole(v)/perSecond, whole(v)%perSecond*(1e9/perSecond)).UTC().Format(time.RFC3339Nano)
		}
	case *format.DateType:
		return func(v parquet.Value) string { return time.Unix(whole(v)*86400, 0).UTC().Format(time.DateOnly) }
	case *format.DecimalType:
		return func(v parquet.Value) string { return spellDecimal(v, int(logical.Scale)) }
	case *format.UUIDType:
		return func(v parquet.Value) string {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	case *format.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
		} else if !logical.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		}
	}
	if converted := t.ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return spellInterval
	}
	switch t.Kind() {
	case parquet.Boolean:
		return func(v parquet.Value) string { return strconv.FormatBool(v.Boolean()) }
	case parquet.Int32, parquet.Int64:
		return func(v parquet.Value) string { return strconv.FormatInt(whole(v), 10) + durationUnit }
	case parquet.Float:
		return func(v parquet.Value) string { return spellFloat(float64(v.Float()), 32) }
	case parquet.Double:
		return func(v parquet.Value) string { return spellFloat(v.Double(), 64) }
	case parquet.Int96:
		return func(v parquet.Value) string { return "timestamp " + v.Int96().String() }
	default:
		return func(v parquet.Value) string { return strings.TrimSpace(string(v.ByteArray())) }
	}
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// spellFloat writes a whole number without a point, as it may be an id. NaN is no value.
func spellFloat(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return ""
	case x == math.Trunc(x) && math.Abs(x) < 1e21:
		return strconv.FormatFloat(x, 'f', -1, bits)
	}
	return strconv.FormatFloat(x, 'g', -1, bits)
}

func spellDecimal(v parquet.Value, scale int) string {
	const mostDigits = 76 // Arrow's
	digits := big.NewInt(whole(v))
	if kind := v.Kind(); kind != parquet.Int32 && kind != parquet.Int64 {
		b := v.ByteArray() // in two's complement
		digits.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	if scale <= 0 || scale > mostDigits {
		return strings.TrimSuffix(digits.String()+"e"+strconv.Itoa(-scale), "e0")
	}
	text := new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// spellInterval keeps months, which have no fixed length, so that they are refused.
func spellInterval(v parquet.Value) string {
	part := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	if months := part(0); months > 0 {
		return fmt.Sprint(months, " months")
	}
	return fmt.Sprint(part(1)*86_400_000+part(2), "ms")
}
