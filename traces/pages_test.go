package traces

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// scramble fills a value at random, with many nulls and empty lists and texts.
func scramble(v reflect.Value, random *rand.Rand) {
	switch n := random.IntN(4); v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			scramble(v.Field(i), random)
		}
	case reflect.Pointer:
		if n > 1 {
			v.Set(reflect.New(v.Type().Elem()))
			scramble(v.Elem(), random)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			scramble(v.Index(i), random)
		}
	case reflect.String:
		v.SetString(strings.Repeat(string('a'+random.Int32N(26)), n))
	case reflect.Bool:
		v.SetBool(n > 1)
	case reflect.Float64:
		v.SetFloat(random.NormFloat64())
	default:
		v.SetInt(random.Int64N(99) - 9)
	}
}

// readBack takes rows through a file of many small pages and groups.
func readBack[Read, Written any](t *testing.T, written []Written) (read []Read) {
	var data bytes.Buffer
	if err := parquet.Write(&data, written, parquet.PageBufferSize(200), parquet.MaxRowsPerRowGroup(170)); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for next := rowReader[Read](file); err == nil; {
		batch := make([]Read, 37)
		var n int
		n, err = next(batch)
		read = append(read, batch[:n]...)
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return read
}

func roundTrip[Row any](t *testing.T) {
	rows, random := make([]Row, 400), rand.New(rand.NewPCG(1, 2))
	for i := range rows {
		scramble(reflect.ValueOf(&rows[i]).Elem(), random)
	}
	for _, some := range [][]Row{nil, rows[:1], rows} {
		if got := readBack[Row](t, some); !reflect.DeepEqual(got, some) {
			t.Errorf("%d rows of %T came back as %d, or changed", len(some), rows, len(got))
		}
	}
}

func TestEveryTableComesBackAsWritten(t *testing.T) {
	for _, check := range []func(*testing.T){
		roundTrip[Task], roundTrip[Transfer], roundTrip[Power], roundTrip[PState], roundTrip[Outage],
		roundTrip[VM], roundTrip[Host], roundTrip[Store], roundTrip[Submitted],
	} {
		check(t)
	}
}

func TestColumnsOfAnotherVersionAreFoundByName(t *testing.T) {
	type outage struct {
		RunID  int64   `parquet:"run_id"`
		Host   string  `parquet:"host"`
		Finish float64 `parquet:"finish"`
		Start  float64 `parquet:"start"`
	}
	if got := readBack[Outage](t, []outage{{1, "h", 3, 2}}); !reflect.DeepEqual(got, []Outage{{RunID: 1, Host: "h", Start: 2, Finish: 3}}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkReadTasks(b *testing.B) {
	rows, random := make([]Task, 20_000), rand.New(rand.NewPCG(1, 2))
	for i := range rows {
		scramble(reflect.ValueOf(&rows[i]).Elem(), random)
	}
	var data bytes.Buffer
	if err := parquet.Write(&data, rows); err != nil {
		b.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		b.Fatal(err)
	}
	byRows := func(file *parquet.File) func([]Task) (int, error) { return parquet.NewGenericReader[Task](file).Read }
	for name, open := range map[string]func(*parquet.File) func([]Task) (int, error){"pages": rowReader[Task], "library": byRows} {
		b.Run(name, func(b *testing.B) {
			for batch := rows[:128]; b.Loop(); {
				var err error
				for read := open(file); err == nil; _, err = read(batch) {
					clear(batch)
				}
				if !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
			}
		})
	}
}
