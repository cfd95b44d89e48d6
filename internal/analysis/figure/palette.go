package figure

import (
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/studies"
)

// A Palette is the brokers that have the first styles, in order. Any others follow by their
// places in their sweep, so the nil Palette suits a sweep that stands alone.
type Palette []string

// StudyPalette gives a broker one style in all the parts of a study.
func StudyPalette(folder *studies.Folder) (p Palette, err error) {
	for _, part := range folder.Study.Parts(false) {
		result := folder.Results[part.Name]
		if result == nil || part.Name == "" {
			continue
		}
		for run, err := range result.Runs() {
			if err != nil {
				return nil, err
			} else if !slices.Contains(p, run.Broker) {
				p = append(p, run.Broker)
			}
		}
	}
	return p, nil
}

// PaletteOf returns that of the study whose part a result is, or nil.
func PaletteOf(dir string) (Palette, error) {
	path, _ := filepath.Abs(dir)
	folder, _ := studies.Saved(filepath.Dir(path)) // what lies around a result cannot spoil it
	if folder == nil || folder.Results[filepath.Base(path)] == nil {
		return nil, nil
	}
	return StudyPalette(folder)
}

// Index returns the number in [Series] of a broker that has a place in its sweep.
func (p Palette) Index(broker string, place int) int {
	if i := slices.Index(p, broker); i >= 0 {
		return i
	}
	return len(p) + place
}

func (c *Comparison) style(brokerIndex int) Style {
	return Series(c.palette.Index(c.Overall.Brokers[brokerIndex].Name, c.sweep.Place(brokerIndex)))
}
