package promises

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"
)

// Columns lists the columns of the result in dir, with their types as the Parquet files state them.
func Columns(dir string) (lines []string, err error) {
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*.parquet")) // the pattern is sound
	for _, name := range files {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return nil, err
		}
		for _, column := range file.Schema().Fields() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", filepath.Base(filepath.Dir(name)), column.Name(), columnType(column)))
		}
	}
	return lines, nil
}

func columnType(node parquet.Node) (name string) {
	switch {
	case !node.Leaf(): // a list, which has a group around its element
		name = "list of " + columnType(node.Fields()[0].Fields()[0])
	case node.Type().Kind() == parquet.ByteArray:
		name = node.Type().String()
	default:
		name = node.Type().Kind().String()
	}
	if node.Optional() {
		name += " or null"
	}
	return name
}
