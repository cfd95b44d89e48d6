package swf

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// mostImpliedHosts is several times the nodes of the largest machine that has a log.
const mostImpliedHosts = 1_000_000

// A header is what the comments say of the machine. A count that they do not give is 0.
type header struct {
	procs, nodes, line int
	allowsOveruse      bool
}

// read takes the first figure for each count, which sizes of partitions may follow.
func (h *header) read(comment []byte, line int, notes *input.Notes) {
	key, value, _ := bytes.Cut(comment[1:], []byte(":"))
	figure, _, _ := strings.Cut(strings.Join(strings.Fields(strings.ReplaceAll(string(value), "(", " ")), " "), " ")
	var count *int
	switch strings.ToLower(string(bytes.TrimSpace(key))) {
	case "maxprocs":
		count = &h.procs
	case "maxnodes":
		count = &h.nodes
	case "maxpartitions":
		if n, _ := strconv.Atoi(figure); n > 1 {
			notes.Add(line, "partitions left out, so a job may run on any host")
		}
		return
	case "allowoveruse":
		h.allowsOveruse = strings.EqualFold(figure, "true") || strings.EqualFold(figure, "yes") || figure == "1"
		return
	case "preemption":
		if strings.EqualFold(figure, "TS") {
			notes.Add(line, "run times of a machine with time slicing taken as those of jobs that run alone")
		}
		return
	default:
		return
	}
	if n, err := strconv.Atoi(figure); err != nil || n < 1 || n > entities.MaxCores {
		notes.Add(line, "MaxProcs or MaxNodes that is no positive whole number left out")
	} else if *count == 0 {
		*count, h.line = n, line
	} else if *count != n {
		notes.Add(line, "second MaxProcs or MaxNodes left out")
	}
}

// hosts returns the machine, or nil: MaxNodes hosts if the processors divide evenly among
// them, and otherwise a host for each processor.
func (h *header) hosts(speed float64, notes *input.Notes) []entities.Host {
	procs := cmp.Or(h.procs, h.nodes)
	count := procs
	if h.nodes > 0 && procs%h.nodes == 0 {
		count = h.nodes
	}
	if count == 0 {
		return nil
	} else if count > mostImpliedHosts {
		notes.Add(h.line, fmt.Sprintf("machine of more than %d hosts left out", mostImpliedHosts))
		return nil
	}
	hosts := make([]entities.Host, count)
	for i := range hosts {
		hosts[i] = entities.Host{Name: "node" + strconv.Itoa(i+1), Cores: procs / count, Speed: speed}
	}
	return hosts
}
