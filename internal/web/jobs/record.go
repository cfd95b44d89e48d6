package jobs

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"

	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/folders"
)

// A record is what a later server needs to know of a job whose result is not whole, and may have no folder.
// It holds no command, as it may have come with the folder from anywhere.
type record struct {
	Dir                        string
	Runs                       int64
	BySweep, Tables, Decisions bool
	Cause                      string
	Modified                   time.Time
}

func recordOf(r folders.Result) record {
	return record{Dir: r.Dir, Runs: r.Runs, BySweep: r.BySweep, Tables: r.Tables, Decisions: r.Decisions}
}

func (r record) scenario() string { return r.Dir + ".yaml" }

func (r record) file() string {
	return path.Join(child.OwnFolder, fmt.Sprintf("job-%.12x.json", sha256.Sum256([]byte(r.Dir))))
}

// keep may fail: this server has the record anyway, and a later one still sees the scenario and the finished runs.
func (m *Manager) keep(r record) {
	content, _ := json.Marshal(r)
	_ = m.Files.Folder.Mkdir(child.OwnFolder, 0o777)
	m.forget(r) // it might be a link
	_ = m.Files.Folder.WriteFile(r.file(), content, 0o666)
}

func (m *Manager) forget(r record) { _ = m.Files.Folder.Remove(r.file()) }

// kept returns the records that can be read.
func (m *Manager) kept() (records []record) {
	const largest = 1 << 20
	paths, _ := fs.Glob(m.Files.Folder.FS(), child.OwnFolder+"/job-*.json")
	for _, name := range paths {
		file, err := m.Files.Folder.OpenPlain(name)
		if err != nil {
			continue
		}
		var r record
		err = json.NewDecoder(io.LimitReader(file, largest)).Decode(&r)
		_ = file.Close() // it was only read
		if dir, bad := dirOf(r.Dir); err == nil && bad == nil && dir == r.Dir {
			records = append(records, r)
		}
	}
	return records
}
