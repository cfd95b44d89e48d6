//go:build unix

package cli_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/traces"
)

const tablesIntroduction = `# Tables and columns

[Results](results.md) tells which tables a result has, and defines the main metrics in full. Every table has the integer
` + "`run_id`" + `, which joins it to ` + "`runs`" + `. Values are in seconds, bytes, flop, watts and joules. A column whose type
ends in "?" is null where it does not apply.
`

// tablesPage describes each table and column by the comments on its row type in package traces.
func tablesPage(t *testing.T) string {
	rows := map[string]reflect.Type{"runs": reflect.TypeFor[traces.Run](), "groups": reflect.TypeFor[traces.Group]()}
	for table := range reflect.TypeFor[traces.Detail]().Fields() {
		rows[strings.ToLower(table.Name)] = table.Type.Elem()
	}
	comments, page := structComments(t, manual("traces")), tablesIntroduction
	for _, table := range traces.AllTables() {
		row := rows[table]
		if row == nil {
			t.Fatalf("the table %s has no row type", table)
		}
		summary, _, _ := strings.Cut(comments[row.Name()], "\n\n")
		_, what, found := strings.Cut(summary, " "+row.Name()+" is ")
		if !found {
			t.Errorf("the comment on traces.%s must begin by saying what one is", row.Name())
		}
		page += fmt.Sprintf("\n## `%s`\n\nA row is %s\n\n%s", table, what, columnItems(t, row, comments))
	}
	return page
}

func columnItems(t *testing.T, row reflect.Type, comments map[string]string) (items string) {
	for field := range row.Fields() {
		column, _, _ := strings.Cut(cmp.Or(field.Tag.Get("parquet"), field.Tag.Get("json")), ",")
		switch meaning := comments[row.Name()+"."+field.Name]; {
		case field.Anonymous:
			items += columnItems(t, field.Type, comments)
		case column == "run_id", column == "-": // the introduction and the table's summary tell of these
		case meaning == "":
			t.Errorf("the column %s needs a description: a comment after the field traces.%s.%s", column, row.Name(), field.Name)
		default:
			items += fmt.Sprintf("- `%s` (%s): %s\n", column, columnType(t, field.Type), meaning)
		}
	}
	return items
}

func columnType(t *testing.T, of reflect.Type) string {
	if of == reflect.TypeFor[[]traces.Warning]() { // stored as JSON
		return "text?"
	}
	switch of.Kind() {
	case reflect.Pointer:
		return columnType(t, of.Elem()) + "?"
	case reflect.Slice:
		return columnType(t, of.Elem()) + " list"
	case reflect.String:
		return string(traces.Text)
	case reflect.Int32, reflect.Int64:
		return string(traces.Integer)
	case reflect.Float64:
		return string(traces.Number)
	case reflect.Bool:
		return string(traces.Bool)
	default:
		t.Fatalf("the manual has no word for a column of type %v", of)
		return ""
	}
}

// structComments returns the comment above each struct type of a package, by "Type", and that after each field, by "Type.Field".
func structComments(t *testing.T, dir string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var above *ast.CommentGroup
		var name string
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				return false
			case *ast.GenDecl:
				above = node.Doc
				return node.Tok == token.TYPE
			case *ast.TypeSpec:
				name = node.Name.Name
				comments[name] = strings.TrimSpace(above.Text())
			case *ast.Field:
				for _, field := range node.Names {
					comments[name+"."+field.Name] = strings.TrimSpace(node.Comment.Text())
				}
			}
			return true
		})
	}
	return comments
}
