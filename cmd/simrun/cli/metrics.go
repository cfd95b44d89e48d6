package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/gridloom/gridloom/traces"
)

// printRun prints a row of the runs table as JSON, with a key for each of the user's metrics after the others.
func (a *app) printRun(run *traces.Run) error {
	var row bytes.Buffer
	encoder := json.NewEncoder(&row)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(run); err != nil {
		return err
	}
	object := bytes.TrimSuffix(row.Bytes(), []byte("}\n"))
	layout := traces.NewLayout(nil, a.catalog.Metrics.Columns...)
	for _, m := range a.catalog.Metrics.Columns {
		value, _ := layout.Cell(run, layout.Find(m.Name)).MarshalJSON() // it cannot fail
		object = fmt.Appendf(object, ",%q:%s", m.Name, value)
	}
	return a.printJSON(json.RawMessage(append(object, '}')))
}

func (a *app) addOwnFigures(s sheet, run *traces.Run) {
	for _, m := range a.catalog.Metrics.Columns {
		if x, applies := run.Own[m.Name]; applies && m.Unit == "" {
			s.rowf(m.Name, "%.6g", x)
		} else if applies {
			s.rowf(m.Name, "%.6g %s", x, m.Unit)
		}
	}
}
