package workflow

import "github.com/gridloom/gridloom/entities"

// stage has tasks fetch from their home the files that no other task writes, and
// deliver there those that no other reads.
func (b *Builder) stage(tasks []entities.Task, o Options) {
	writers, readers := b.users(b.writes), b.users(b.reads)
	for _, a := range b.staged(b.reads, writers, true) {
		terms, name := ownTerms(&tasks[a.task]), b.fileNames.name(a.file)
		if o.OwnCopies { // tasks share the files that have one name
			name = tasks[a.task].Name + "/" + name
		}
		terms.StageIn = append(terms.StageIn, entities.File{Name: name, Bytes: a.bytes, Home: o.Home})
	}
	for _, a := range b.staged(b.writes, readers, false) {
		terms := ownTerms(&tasks[a.task])
		terms.StageOut = append(terms.StageOut, entities.File{Name: b.fileNames.name(a.file), Bytes: a.bytes, Home: o.Home})
	}
}

func ownTerms(t *entities.Task) *entities.Terms {
	if t.Terms == nil {
		t.Terms = new(entities.Terms)
	}
	return t.Terms
}

const several = -2

// users returns, by file, the only task that accesses it, or absent, or several.
func (b *Builder) users(accesses []access) []int32 {
	users := allAbsent(len(b.sizes))
	for _, a := range accesses {
		if users[a.file] == absent {
			users[a.file] = a.task
		} else if users[a.file] != a.task {
			users[a.file] = several
		}
	}
	return users
}

// staged returns, once for each task and file, the accesses that have no other task at
// their far end. If the tasks share the file, it has the first size that any of them gives.
func (b *Builder) staged(accesses []access, farEnd []int32, shared bool) (staged []access) {
	first, latest := allAbsent(len(b.sizes)), allAbsent(len(b.sizes)) // by file, in staged
	for _, a := range accesses {
		repeated := latest[a.file] != absent && staged[latest[a.file]].task == a.task
		if far := farEnd[a.file]; far != absent && far != a.task || repeated {
			continue
		}
		if a.bytes == Unstated {
			a.bytes = b.sizes[a.file]
		}
		if i := first[a.file]; i == absent || staged[i].bytes == Unstated {
			first[a.file] = int32(len(staged))
		}
		latest[a.file], staged = int32(len(staged)), append(staged, a)
	}
	for i := range staged {
		a := &staged[i]
		if size := staged[first[a.file]].bytes; shared && a.bytes != size {
			if a.bytes != Unstated {
				b.notes.Add(int(a.line), "input with two sizes taken at the first")
			}
			a.bytes = size
		}
		if a.bytes == Unstated {
			b.notes.Add(int(a.line), "missing file size taken as 0")
			a.bytes = 0
		}
	}
	return staged
}
