// Package dot reads task graphs in the language of Graphviz, as daggen writes them: a
// node's size is flop, and an edge's is bytes.
//
// A file is one digraph. Tasks are in the order of their first mention. Defaults, chains and subgraphs mean what they
// do in Graphviz.
//
//   - A node with no size, or a negative one, has no work. That is noted.
//   - An edge without a positive size only orders its tasks, so it has no latency either.
//   - A repeated edge is one edge with the sum of the sizes. In a strict graph it has the last size.
//   - The attribute weight, and any that Graphviz lacks, are left out with a note. Those for drawing are ignored,
//     even dir=back.
//   - In a quoted name, \\, \", \n and \r stand for those characters.
//   - Undirected edges, several graphs, nodes listed with commas, strings joined by +, and 1e9 or a.1 without quotes
//     are refused.
package dot

import (
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

// Recognize reports whether text starts with the head of a graph, up to its brace.
func Recognize(text []byte) bool {
	afterKeyword := -1
	for t := range tokens(text) {
		switch {
		case t.isComment(), afterKeyword < 0 && t.is("strict"):
		case afterKeyword >= 0 && t.is("{"):
			return true
		case afterKeyword == 0 && t.isName(), afterKeyword < 0 && (t.is("digraph") || t.is("graph")):
			afterKeyword++
		default:
			return false
		}
	}
	return false
}

// Read returns the graph as one job.
func Read(file *input.File, notes *input.Notes) (entities.Job, error) {
	text, names, err := prepare(file)
	if err != nil {
		return entities.Job{}, err
	}
	tree, err := parse(file, text)
	if err != nil {
		return entities.Job{}, err
	}
	g := graph{
		file: file, notes: notes, named: workflow.NewNamedNotes(notes), names: names, strict: tree.Strict,
		nodeIndex: map[string]int{}, edgeIndex: map[[2]int]int{},
		unescape: strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", "\\\r\n", ""),
	}
	g.names.lineOf(tree.ID)
	if err := g.walk(tree.Stmts, new(scope)); err != nil {
		return entities.Job{}, err
	}
	job, err := g.job(cmp.Or(g.unquote(tree.ID), workflow.BaseName(file.Path)))
	return job, file.At(1).Locate(err)
}

func parse(file *input.File, text []byte) (*ast.Graph, error) {
	tree, err := dot.ParseBytes(text)
	switch {
	case err != nil:
		return nil, syntaxError(file, err)
	case len(tree.Graphs) > 1:
		return nil, file.At(1).Errorf("the file has %d graphs; give each a file of its own", len(tree.Graphs))
	case !tree.Graphs[0].Directed:
		return nil, file.At(1).Errorf("an undirected graph does not say which task comes first; write a digraph")
	}
	return tree.Graphs[0], nil
}

// syntaxError takes the line from the parser's message, as the type of its errors is internal.
func syntaxError(file *input.File, err error) error {
	var line, column int
	if _, unplaced := fmt.Sscanf(err.Error(), "%d:%d:", &line, &column); unplaced != nil {
		return file.At(1).Errorf("%.200s", err)
	}
	_, cause, _ := strings.Cut(err.Error(), "error: ")
	switch _, got, hasToken := strings.Cut(cause, "got: "); {
	case strings.HasSuffix(cause, "end-of-file"):
		cause = "the graph has no end; the file may be truncated"
	case strings.HasSuffix(cause, `token "+"`):
		cause = "a + is supported only inside quotes; join the strings"
	case hasToken: // what it expected is in the terms of its grammar
		cause = "unexpected " + strings.TrimPrefix(got, "unknown/invalid token ")
	}
	return file.At(line).Errorf("invalid DOT: %.200s", cause)
}

func (g *graph) job(name string) (entities.Job, error) {
	tasks := make([]entities.Task, len(g.nodes))
	for i, n := range g.nodes {
		if err := workflow.CheckName(n.name); err != nil {
			return entities.Job{}, g.file.At(n.line).Locate(err)
		} else if !n.size.stated {
			g.notes.Add(n.line, "node without a size taken as no work")
		}
		tasks[i] = entities.Task{Name: n.name, Work: n.size.amount, Cores: 1, Nodes: 1, Position: i, Line: n.line}
	}
	var data []entities.Datum
	dependencies := make([]entities.Dependency, len(g.edges))
	for i, e := range g.edges {
		dependencies[i] = entities.Dependency{Parent: e.parent, Child: e.child, Datum: entities.NoDatum}
		if e.bytes > 0 {
			dependencies[i].Datum, data = len(data), append(data, entities.Datum{Bytes: e.bytes})
		}
	}
	return entities.NewJob(name, tasks, data, dependencies)
}
