package table

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

const mostColumns = 20_000

// A reader gives each row as a map from its columns to the cells that have a value.
type reader struct {
	file         *input.File
	notes        *input.Notes
	table        *tabular.Table
	keys         []string // the header, as a scenario would spell it
	columns      []column // those that are read
	firstUnnamed int      // of the columns after any index
	figures      input.Figures
	floated      map[int]bool // by column, once known
	hasTotal     bool

	row   config.Node                // reused
	again func(input.Position) error // decodes the columns' cells, if the last row was plain
}

func newReader(file *input.File, notes *input.Notes, marks ...string) (*reader, error) {
	t, err := findHeader(file.Text, marks...)
	if err != nil {
		return nil, err
	}
	if len(t.First.Filled()) > mostColumns {
		return nil, file.At(t.First.Line).Errorf("the header has more than %d columns", mostColumns)
	} else if t.Title > 0 {
		notes.Add(t.Title, "text above the header left out")
	}
	r := &reader{file: file, notes: notes, table: t, keys: keysOf(t), floated: map[int]bool{}}
	r.figures.CommasAreDecimal = t.First.Separator == ';'
	return r, nil
}

func keysOf(t *tabular.Table) (keys []string) {
	for _, cell := range t.First.Filled() {
		keys = append(keys, asKey(cell))
	}
	return keys
}

func (r *reader) atHeader() input.Position { return r.file.At(r.table.First.Line) }

// eachRow decodes one row after another into the same struct.
func eachRow[Row any](r *reader, add func(*Row) error) error {
	schema := config.MustSchema[Row]()
	if err := r.bind(schema); err != nil {
		return err
	}
	var decoded, given Row // add may change the second
	decoder := schema.NewDecoder(&decoded)
	for row, err := range r.table.Rows() {
		if err == nil {
			err = r.decode(row, decoder)
		}
		if err == nil {
			given = decoded
			err = add(&given)
		}
		if err != nil {
			return r.file.At(0).Locate(err)
		}
	}
	return r.file.At(0).Locate(r.figures.Check())
}

// decode spares most rows the making of a map: after one plain row, the next has the same keys.
func (r *reader) decode(row *tabular.Row, decoder *config.Decoder) error {
	isPlain := r.takePlain(row)
	if isPlain && r.again != nil && r.again(r.file.At(row.Line)) == nil {
		return nil
	}
	r.again = nil
	node, err := r.convert(row)
	if err == nil {
		err = decoder.Decode(node)
	}
	if err == nil && isPlain {
		r.again = decoder.Again(node)
	}
	return err
}

// takePlain reports whether every column has a value that is to be read as it is written. If so, the columns have their texts.
func (r *reader) takePlain(row *tabular.Row) bool {
	if len(row.Cells) != len(r.keys) || r.firstUnnamed < len(r.keys) || row.Separator != ',' {
		return false
	}
	for k := range r.columns {
		c := &r.columns[k]
		text := row.Cells[c.index]
		if text == "" || text == "NA" || len(c.path) > 1 || c.holds == nested || k == 0 && tabular.IsTotal(text) ||
			c.holds != figures && (isFloatedID(text) || input.CheckText(text) != nil) {
			return false
		}
		c.cell.At.Line, c.cell.Text = row.Line, text
	}
	return true
}

func (r *reader) convert(row *tabular.Row) (node *config.Node, err error) {
	at := r.file.At(row.Line)
	if err = r.checkWidth(row); err != nil {
		return nil, at.Locate(err)
	}
	node = &r.row
	node.At, node.Kind, node.Entries = at, config.Map, node.Entries[:0]
	for k := range r.columns {
		c := &r.columns[k]
		text := row.Cells[c.index]
		switch {
		case text == "":
			continue
		case row.IsNA(c.index):
			if c.holds == labels {
				r.notes.Add(row.Line, "NA without quotes taken as no "+c.path[0])
			}
			continue
		case k == 0 && tabular.IsTotal(text):
			if err = r.checkTotal(row); err != nil {
				return nil, err
			}
		}
		value := row.Nested(c.index)
		if value == nil {
			value = &c.cell
			value.At.Line, value.Text = row.Line, text
			if c.holds != figures || row.MayHaveDecimalCommas() {
				if value, err = r.interpret(row, c); err != nil {
					return nil, at.Locate(err)
				}
			}
		}
		if len(c.path) == 1 {
			node.Entries = append(node.Entries, config.Entry{Key: c.path[0], At: at, Value: value})
		} else if node, err = node.WithPath(c.path, value); err != nil {
			return nil, err
		}
	}
	return node, nil
}

// checkWidth finds cells that have been lost or shifted, as by a comma in a number.
func (r *reader) checkWidth(row *tabular.Row) error {
	if len(row.Cells) < len(r.keys) {
		return fmt.Errorf("the row ends after %d of %d columns; is the file truncated?", len(row.Cells), len(r.keys))
	}
	for i := r.firstUnnamed; i < len(row.Cells); i++ {
		if row.Cells[i] != "" && (i >= len(r.keys) || r.keys[i] == "") {
			return fmt.Errorf("the cell %.60q is in column %d, which the header does not name", row.Cells[i], i+1)
		}
	}
	return nil
}

var (
	decimalFigure = regexp.MustCompile(`^\d+,\d+$`)
	decimalComma  = regexp.MustCompile(`([:;]\s*\d+),(\d)`)
)

// interpret checks the text of a cell, and undoes what a locale or a data frame has done to it.
func (r *reader) interpret(row *tabular.Row, c *column) (*config.Node, error) {
	cell, text := &c.cell, c.cell.Text
	if err := input.CheckText(text); err != nil {
		return nil, fmt.Errorf("%s: %w", c.path[0], err)
	}
	switch {
	case c.holds == labels && isFloatedID(text) && r.isFloated(c.index):
		text = strings.TrimSuffix(text, ".0")
	case !row.MayHaveDecimalCommas():
	case c.holds == figures || c.path[0] == "demand" && decimalFigure.MatchString(text):
		text = r.figures.WithPoint(text, row.Line)
	case c.holds == nested && row.Separator == ';' && !strings.ContainsAny(text, "{["):
		text = decimalComma.ReplaceAllString(text, "$1.$2")
	}
	if c.holds == nested {
		return config.ParseValue(text, cell.At)
	}
	cell.Text = text
	return cell, nil
}

func isFloatedID(text string) bool {
	digits, cut := strings.CutSuffix(text, ".0")
	return cut && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// isFloated reports whether a column has gaps and otherwise only figures such as 7.0, which is what
// pandas makes of whole numbers with gaps.
func (r *reader) isFloated(i int) bool {
	floated, known := r.floated[i]
	if known {
		return floated
	}
	for row, err := range r.table.Rows() {
		if err != nil || i >= len(row.Cells) || row.Cells[i] != "" && !isFloatedID(row.Cells[i]) {
			floated = false
			break
		}
		floated = floated || row.Cells[i] == ""
	}
	r.floated[i] = floated
	return floated
}
