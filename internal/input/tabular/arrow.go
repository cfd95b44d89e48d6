package tabular

import (
	"bytes"
	"encoding/base64"
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// Where Arrow's Message.fbs and Schema.fbs put what is read here: 4 + 2 × the field's number.
const (
	messageHeader flatbuffers.VOffsetT = 8
	schemaFields  flatbuffers.VOffsetT = 6
	fieldTypeTag  flatbuffers.VOffsetT = 8
	fieldType     flatbuffers.VOffsetT = 10
	fieldChildren flatbuffers.VOffsetT = 14
	durationUnit  flatbuffers.VOffsetT = 4

	durationTag  = 18
	milliseconds = 1
)

// arrowDurations returns the unit of each leaf that is a duration. Parquet has no such type, so pandas,
// pyarrow and R store a plain integer, and give its unit only in the Arrow schema that they attach.
func arrowDurations(file *parquet.File) (map[int]string, error) {
	text, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(text)
	if err != nil || text == "" {
		return nil, err
	}
	const continuation, lengthSize = "\xff\xff\xff\xff", 4
	message = bytes.TrimPrefix(message, []byte(continuation))[lengthSize:]
	root := flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}

	units, leaves, room := map[int]string{}, 0, len(file.Metadata().Schema)
	var walk func(field flatbuffers.Table)
	walk = func(field flatbuffers.Table) {
		if room--; room < 0 {
			return
		}
		children := tablesIn(field, fieldChildren)
		for _, child := range children {
			walk(child)
		}
		if len(children) == 0 {
			if field.GetByteSlot(fieldTypeTag, 0) == durationTag {
				units[leaves] = []string{"s", "ms", "us", "ns"}[tableIn(field, fieldType).GetInt16Slot(durationUnit, milliseconds)]
			}
			leaves++
		}
	}
	for _, field := range tablesIn(*tableIn(root, messageHeader), schemaFields) {
		walk(field)
	}
	if len(units) > 0 && (room < 0 || leaves != len(file.Schema().Columns())) {
		return nil, errors.New("its Arrow schema, which has the units of its durations, does not fit its columns")
	}
	return units, nil
}

func tableIn(t flatbuffers.Table, slot flatbuffers.VOffsetT) *flatbuffers.Table {
	inner := new(flatbuffers.Table)
	t.Union(inner, flatbuffers.UOffsetT(t.Offset(slot)))
	return inner
}

func tablesIn(t flatbuffers.Table, slot flatbuffers.VOffsetT) (tables []flatbuffers.Table) {
	if offset := flatbuffers.UOffsetT(t.Offset(slot)); offset != 0 {
		for i := range t.VectorLen(offset) {
			at := t.Vector(offset) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
			tables = append(tables, flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)})
		}
	}
	return tables
}
