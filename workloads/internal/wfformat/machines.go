package wfformat

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// Machines returns the hosts of the recorded run, of a file that [Read] has taken. All have the given speed, since the
// run times were taken on them, and a record's own figure is the clock of one moment. Their memory is left unlimited, as
// records disagree on its unit.
func Machines(file *input.File, speed float64) ([]entities.Host, error) {
	m := machineReader{scanner: scanner{file: file, json: file.Text, line: 1}, speed: speed}
	for range m.members("workflow") {
		for key := range m.members("machines", "execution") {
			if key == "machines" {
				m.each(m.machine)
				continue
			}
			for range m.members("machines") {
				m.each(m.machine)
			}
		}
	}
	if m.err == nil && m.hosts == nil {
		return nil, file.At(0).Errorf("the record lists no machines; give a platform of your own")
	}
	return m.hosts, m.err
}

type machineReader struct {
	scanner
	speed float64
	hosts []entities.Host
}

func (m *machineReader) machine() {
	at, name, cores := m.file.At(m.nextLine()), fmt.Sprint("machine", len(m.hosts)+1), 0.0
	for key := range m.members("nodeName", "cpu") {
		if key == "nodeName" {
			name = string(m.name())
			continue
		}
		for range m.members("coreCount", "count") {
			cores, _ = m.amount()
		}
	}
	switch {
	case cores < 1 || cores > math.MaxInt32 || cores != math.Floor(cores):
		m.fail(at.Errorf("machine %q needs a whole number of cores in cpu.coreCount; mend it, or give a platform of your own", name))
	case slices.ContainsFunc(m.hosts, func(h entities.Host) bool { return h.Name == name }):
		m.fail(at.Errorf("machine %q is listed twice", name))
	default:
		m.hosts = append(m.hosts, entities.Host{Name: name, Cores: int(cores), Speed: m.speed})
	}
}
