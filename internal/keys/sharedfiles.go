package keys

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/units"
)

// A SharedFile is one file that all jobs share, or several alike.
type SharedFile struct {
	Where input.Position
	Name  string      `required:"true"`
	Count int         `min:"1" max:"1e7" doc:"makes name1, name2, …"`
	Bytes units.Bytes `required:"true"`
	At    []string    `required:"true" doc:"the hosts and stores that have its master copies; if a task writes it, where those go"`
}

const mostSharedFiles = 10_000_000

// SharedFiles expands the listed files.
func SharedFiles(listed []SharedFile) (files []entities.SharedFile, err error) {
	for _, f := range listed {
		if err := within(f.Where, f.Name, f.Count, int64(len(files))+size(f.Count), mostSharedFiles, "files"); err != nil {
			return nil, err
		}
		for i := range max(1, f.Count) {
			files = append(files, entities.SharedFile{Name: numbered(f.Name, i, f.Count), Bytes: float64(f.Bytes), At: f.At, Place: f.Where})
		}
	}
	return files, nil
}
