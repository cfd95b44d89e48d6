// Package alea reads the machine lists of the Alea simulator, which have a cluster on each
// line in one of two layouts:
//
//	id, name, nodes, cores of each, relative speed, kB of each
//	id, name, MHz, kB of each, CPU type, OS, properties, nodes, all cores, cores of each, core ids
//
// Tabs, spaces, commas or semicolons separate the columns. A header or title is left out with a note, and further
// columns are ignored. Memory is in units of 1,024 bytes. A list is used only if it is named as the platform.
//
// The meanings of the second layout's columns are inferred from the list of MetaCentrum of 2009, whose cores average
// 2,554 MHz. CPU type, OS and properties become tags. Where the cores of each node disagree with a cluster's totals,
// the totals hold.
package alea

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

const (
	// unitSpeed is the flop/s of a relative speed of 1, and unitMHz the clock that has it.
	// That is the default reference speed, and about the mean clock of MetaCentrum in 2009.
	unitSpeed = 1e9
	unitMHz   = 2500

	kilobyte    = 1024
	longestName = 256 // as each host gets a copy
)

// Read returns the hosts of a file that [Find] has accepted. Each cluster is a site,
// and its hosts have its name with -1, -2, … after it.
func Read(file *input.File, notes *input.Notes) (hosts []entities.Host, err error) {
	lines := map[string]int{} // of the clusters
	t, err := findClusters(file.Text)
	if err != nil {
		return nil, err
	} else if t.Title > 0 {
		notes.Add(t.Title, "text above the first cluster left out")
	}
	var (
		figures  input.Figures
		clusters []cluster
		nodes    int
	)
	detailed := false
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		line := row.Line
		c := cluster{row: cellsOf(row), line: line, notes: notes, figures: &figures, room: entities.MaxHosts - nodes}
		if clusters == nil {
			detailed = len(c.row) > 4 && !isNumber(c.row[4]) && len(c.row) > 6
		}
		if detailed {
			c.readDetailed()
		} else {
			c.readPlain()
		}
		c.err = cmp.Or(c.err, input.CheckText(c.host.Site), input.CheckText(strings.Join(c.host.Tags, ",")))
		if first, taken := lines[c.host.Site]; taken && c.err == nil {
			c.err = fmt.Errorf("the cluster on line %d is called %q too", first, c.host.Site)
		}
		if c.err != nil {
			return nil, file.At(line).Locate(c.err)
		}
		lines[c.host.Site] = line
		clusters, nodes = append(clusters, c), nodes+c.nodes
	}
	for _, c := range clusters { // only now that they are known not to be too many
		for i := range c.nodes {
			c.host.Name, c.host.Cores = c.host.Site+"-"+strconv.Itoa(i+1), c.cores[i%len(c.cores)]
			hosts = append(hosts, c.host)
		}
	}
	if !detailed && !slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.Speed == unitSpeed }) {
		notes.Add(hosts[0].Line, "no cluster has the relative speed 1, which is 1Gf, so a log may need another reference_speed")
	}
	return hosts, figures.Check()
}

// A cluster is one line. It keeps its first error.
type cluster struct {
	row        []string
	line, room int
	notes      *input.Notes
	figures    *input.Figures

	host  entities.Host
	nodes int
	cores []int // by node, or one for all
	err   error
}

func (c *cluster) readPlain() {
	if !c.begin(5, 6) {
		return
	}
	nodes, cores := c.whole("nodes", c.row[2], c.room), c.whole("cores", c.row[3], entities.MaxCores)
	c.host.Speed = c.positive("the relative speed", c.row[4]) * unitSpeed
	if len(c.row) > 5 {
		c.host.Memory = c.positive("the memory", c.row[5]) * kilobyte
	} else {
		c.notes.Add(c.line, "missing memory taken as unlimited")
	}
	c.nodes, c.cores = nodes, []int{cores}
}

func (c *cluster) readDetailed() {
	if !c.begin(10, 11) {
		return
	}
	c.host.Speed = c.positive("the MHz", c.row[2]) * (unitSpeed / unitMHz)
	c.host.Memory = c.positive("the memory", c.row[3]) * kilobyte
	for _, tag := range slices.Concat(c.row[4:6], strings.Split(c.row[6], ",")) {
		if tag = strings.TrimSpace(tag); tag != "" {
			c.host.Tags = append(c.host.Tags, tag)
		}
	}
	nodes, total := c.whole("nodes", c.row[7], c.room), c.whole("cores", c.row[8], entities.MaxCores)
	sum := 0
	c.nodes = nodes
	for text := range strings.SplitSeq(c.row[9], ",") {
		cores := c.whole("a node's cores", text, entities.MaxCores)
		c.cores, sum = append(c.cores, cores), sum+cores
	}
	switch {
	case c.err != nil || len(c.cores) == nodes && sum == total:
	case total%nodes == 0:
		c.cores = []int{total / nodes}
		c.notes.Add(c.line, "list of nodes that disagrees with the cluster's totals left out")
	default:
		c.err = fmt.Errorf("the cluster has %d nodes with %d cores, but column 10 lists %d with %d", nodes, total, len(c.cores), sum)
	}
}

// begin reads what both layouts have, and reports whether the row has the columns it needs.
func (c *cluster) begin(needed, known int) bool {
	switch {
	case !isNumber(c.row[0]):
		c.err = fmt.Errorf("the row begins with %.60q, not with a cluster's number; a comment begins with ;", c.row[0])
	case len(c.row) < needed:
		c.err = fmt.Errorf("the row ends after %d of %d columns; is the file truncated?", len(c.row), needed)
	case c.row[1] == "" || len(c.row[1]) > longestName:
		c.err = fmt.Errorf("a cluster needs a name, of at most %d bytes", longestName)
	default:
		c.host = (entities.Host{Site: c.row[1], Line: c.line})
		if len(c.row) > known {
			c.notes.Add(c.line, fmt.Sprintf("columns after the first %d left out", known))
		}
	}
	return c.err == nil
}

// whole returns 0 with an error.
func (c *cluster) whole(what, text string, most int) int {
	text = strings.TrimSpace(text)
	if thousands := len(text) > 4 && (strings.HasSuffix(text, ".000") || strings.HasSuffix(text, ",000")); thousands {
		c.err = cmp.Or(c.err, fmt.Errorf("%s: the mark in %q may be for decimals or thousands; write a whole number without it", what, text))
	} else if n := c.figures.Read([]byte(text), c.line); n >= 1 && n <= float64(most) && n == math.Trunc(n) {
		return int(n)
	} else if c.err == nil && n > float64(most) && what == "nodes" {
		c.err = fmt.Errorf("nodes must be a whole number from 1 to %d, in all clusters together", entities.MaxHosts)
	} else if c.err == nil {
		c.err = fmt.Errorf("%s must be a whole number from 1 to %d, not %q", what, most, text)
	}
	return 0
}

func (c *cluster) positive(what, text string) float64 {
	const largest = 1e18
	x := c.figures.Read([]byte(text), c.line)
	if c.err == nil && !(x > 0 && x < largest) {
		c.err = cmp.Or(input.Marked(text), fmt.Errorf("%s must be a positive number, not %.60q", what, text))
	}
	return x
}
