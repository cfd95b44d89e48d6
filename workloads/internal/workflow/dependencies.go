package workflow

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pool"
)

const twoSizesNote = "file with two sizes taken at its producer's size"

// mostExtraMatches bounds the inputs beyond one for each read. With n parents that write the
// same n names for n children, a file of n² entries would stand for n³.
const mostExtraMatches = 50_000_000

// A matcher finds the files that pass along each edge, one child at a time.
type matcher struct {
	*Builder
	products     groups // by file: its places in writes, in the order of their tasks
	data         []entities.Datum
	dependencies []entities.Dependency

	// These hold the last child for which something was so, and need no clearing.
	parentOf, feeds []int32 // by task
	readBy          []int32 // by file
}

// dependencies gives each edge one dependency for each file that its parent writes
// and its child reads, or one without a datum.
//
// A read costs the lesser of the child's parents and the file's producers, so
// neither a wide join nor a name that every task writes takes quadratic time.
func (b *Builder) dependencies() ([]entities.Datum, []entities.Dependency, error) {
	tasks, files := len(b.order), len(b.sizes)
	edges := groupBy(tasks, len(b.edges), func(i int) (child, parent int32) { return b.edges[i].child, b.edges[i].parent })
	b.mergeWrites()
	m := matcher{
		Builder:      b,
		products:     groupBy(files, len(b.writes), func(i int) (file, write int32) { return b.writes[i].file, int32(i) }),
		data:         make([]entities.Datum, 0, min(len(b.reads), len(b.writes))),
		dependencies: make([]entities.Dependency, 0, min(len(b.reads), len(b.edges))),
		parentOf:     allAbsent(tasks), feeds: allAbsent(tasks), readBy: allAbsent(files),
	}
	var extra int64
	for _, read := range b.reads {
		if extra += int64(max(0, min(len(m.products.of(read.file)), len(edges.of(read.task)))-1)); extra > mostExtraMatches {
			return nil, nil, b.file.At(int(read.line)).Errorf(
				"so many tasks write the same file names that their readers could have over %d inputs; give the files distinct names", mostExtraMatches)
		}
	}
	var parents []int32
	reads := b.reads // in the order of their tasks
	for child := range int32(tasks) {
		parents = parents[:0]
		for _, parent := range edges.of(child) {
			if m.parentOf[parent] != child {
				m.parentOf[parent], parents = child, append(parents, parent)
			}
		}
		for ; len(reads) > 0 && reads[0].task == child; reads = reads[1:] {
			if read := reads[0]; m.readBy[read.file] != child {
				m.readBy[read.file] = child
				m.supply(read, parents)
			}
		}
		for _, parent := range parents {
			if m.feeds[parent] != child {
				m.depend(parent, child, entities.NoDatum)
			}
		}
	}
	return m.data, m.dependencies, nil
}

func allAbsent(n int) []int32 { return slices.Repeat([]int32{absent}, n) }

// mergeWrites leaves one write for each task and file.
func (b *Builder) mergeWrites() {
	merged, latest := b.writes[:0], allAbsent(len(b.sizes))
	for _, write := range b.writes {
		if write.bytes == Unstated {
			write.bytes = b.sizes[write.file]
		}
		switch i := latest[write.file]; {
		case i == absent || merged[i].task != write.task:
			latest[write.file] = int32(len(merged))
			merged = append(merged, write)
		case merged[i].bytes == Unstated:
			merged[i].bytes = write.bytes
		case write.bytes != Unstated && write.bytes != merged[i].bytes:
			b.notes.Add(int(write.line), twoSizesNote)
		}
	}
	b.writes = merged
}

// supply joins a read to each parent that writes the file.
func (m *matcher) supply(read access, parents []int32) {
	products, before := m.products.of(read.file), len(m.dependencies)
	if len(products) <= len(parents) {
		for _, i := range products {
			if write := &m.writes[i]; m.parentOf[write.task] == read.task {
				m.pass(write, read)
			}
		}
	} else {
		for _, parent := range parents {
			if i, found := slices.BinarySearchFunc(products, parent, func(write, task int32) int { return cmp.Compare(m.writes[write].task, task) }); found {
				m.pass(&m.writes[products[i]], read)
			}
		}
	}
	othersWrite := len(products) > 1 || len(products) == 1 && m.writes[products[0]].task != read.task
	if othersWrite && len(m.dependencies) == before {
		m.notes.Add(int(read.line), "input not moved, as the task that writes it is not a parent of its reader")
	}
}

func (m *matcher) pass(p *access, read access) {
	if p.datum == entities.NoDatum {
		if p.bytes == Unstated {
			m.notes.Add(int(p.line), "missing file size taken as 0")
		}
		p.datum = int32(len(m.data))
		m.data = pool.Append(m.data, entities.Datum{Name: m.fileNames.name(p.file), Bytes: max(0, p.bytes)})
	}
	if read.bytes != Unstated && p.bytes != Unstated && read.bytes != p.bytes {
		m.notes.Add(int(read.line), twoSizesNote)
	}
	m.feeds[p.task] = read.task
	m.depend(p.task, read.task, p.datum)
}

func (m *matcher) depend(parent, child, datum int32) {
	m.dependencies = pool.Append(m.dependencies, entities.Dependency{Parent: int(parent), Child: int(child), Datum: int(datum)})
}
