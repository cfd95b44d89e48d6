package keys

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/units"
)

// Wiring is the keys of a platform that describe its network.
type Wiring struct {
	Topology   string `choices:"star,complete,ring,mesh,torus,hypercube,tree,fat-tree" doc:"star if neither this nor links is given"`
	Dimensions []int  `min:"1" max:"1e7" doc:"of a mesh or torus; the most nearly square two if not given"`
	Arity      int    `min:"2" doc:"nodes below each switch of a tree or fat-tree; 2 if not given"`
	Links      []Link `doc:"any graph; an end that is no host or store is a switch"`
	LinkKind
}

// LinkKind is the keys that a link may have, or a platform for all its links.
type LinkKind struct {
	Bandwidth *Bandwidth     `inf:"ok" doc:"of each link: one, several by time, or a CSV file of those; unlimited if not given"`
	Latency   *units.Seconds `doc:"of each link; 0 if not given"`
	Duplex    *bool          `doc:"false has both directions share one bandwidth"`
	Shared    *bool          `doc:"false gives every transfer the full bandwidth"`
}

// A Bandwidth is one that is fixed, or a series.
type Bandwidth = config.Varying[units.Bandwidth]

// bandwidthLink returns a link with only its bandwidth.
func bandwidthLink(key string, b *Bandwidth, files *Files) (network.Link, error) {
	if b.Series == nil {
		return network.Link{Bandwidth: float64(b.Fixed)}, nil
	}
	series, err := readSeriesOf(parseBandwidth, key, b.Series, files)
	if err != nil {
		return network.Link{}, err
	}
	least, most := series.Range()
	if most == 0 {
		return network.Link{}, b.Series.At.Errorf("%s: it is 0 at all times, so the link could carry nothing", key)
	} else if least == most {
		series = nil
	}
	return network.Link{Bandwidth: most, Series: series}, nil
}

// finiteLink is bandwidthLink for a value of a map whose keys are the user's own.
func finiteLink(key string, n *config.Node, files *Files) (network.Link, error) {
	if n.IsSeries() {
		return bandwidthLink(key, &Bandwidth{Series: n}, files)
	}
	bandwidth, err := config.Amount[units.Bandwidth](key, n)
	return network.Link{Bandwidth: bandwidth}, err
}

var zeroBandwidth = lazy.Regexp(`^(0+\.?0*|\.0+)\s*([A-Za-z/]*)$`)

// parseBandwidth reads a step of a series, which may be 0.
func parseBandwidth(text string) (float64, error) {
	var b units.Bandwidth
	if zero := zeroBandwidth().FindStringSubmatch(text); zero != nil && b.Parse("1"+zero[2]) == nil {
		return 0, nil
	} else if err := b.Parse(text); err != nil {
		return 0, err
	} else if math.IsInf(float64(b), 1) {
		return 0, fmt.Errorf("a bandwidth that changes must be finite, not %s", text)
	}
	return float64(b), nil
}

// A Link joins two hosts or switches.
type Link struct {
	At      input.Position
	Between []string `required:"true"`
	Name    string   `doc:"a-b if not given"`
	LinkKind
}

// IsZero reports whether none of the keys is given.
func (w *Wiring) IsZero() bool {
	return w.Topology == "" && w.Dimensions == nil && w.Arity == 0 && w.Links == nil && w.LinkKind == LinkKind{}
}

// link makes a link of the keys. Missing keys come from the platform's defaults, and a missing bandwidth from usual, the link
// made of those defaults.
func (k LinkKind) link(defaults LinkKind, usual network.Link, files *Files) (link network.Link, err error) {
	link.Bandwidth, link.Series = usual.Bandwidth, usual.Series
	if k.Bandwidth != nil {
		link, err = bandwidthLink("bandwidth", k.Bandwidth, files)
	}
	link.Latency = float64(*cmp.Or(k.Latency, defaults.Latency, new(units.Seconds)))
	if !*cmp.Or(k.Shared, defaults.Shared, new(true)) {
		link.Sharing = network.Unshared
	} else if !*cmp.Or(k.Duplex, defaults.Duplex, new(true)) {
		link.Sharing = network.Shared
	}
	return link, err
}

// Connect returns the network between the named endpoints, and any warnings.
func (w *Wiring) Connect(names []string, files *Files) (*network.Topology, []string, error) {
	switch usual, err := w.link(LinkKind{}, network.Link{Bandwidth: math.Inf(1)}, files); {
	case err != nil:
		return nil, nil, err
	case w.Links != nil && w.Topology != "":
		return nil, nil, fmt.Errorf("give links or a topology, not both")
	case w.Links != nil:
		topology, warnings, err := w.graph(names, usual, files)
		return topology, append(warnings, w.idleKeys("links")...), err
	default:
		topology, err := w.shape(names, usual)
		return topology, w.idleKeys("topology " + cmp.Or(w.Topology, "star")), err
	}
}

// idleKeys only warns, so that a sweep over topologies can set the keys of each.
func (w *Wiring) idleKeys(shape string) (warnings []string) {
	if w.Dimensions != nil && w.Topology != "mesh" && w.Topology != "torus" {
		warnings = append(warnings, "dimensions is for mesh and torus, and has no effect with "+shape)
	}
	if w.Arity != 0 && w.Topology != "tree" && w.Topology != "fat-tree" {
		warnings = append(warnings, "arity is for tree and fat-tree, and has no effect with "+shape)
	}
	return warnings
}

func (w *Wiring) shape(hosts []string, each network.Link) (*network.Topology, error) {
	count := len(hosts)
	if count == 0 { // which the platform refuses
		return network.Star(hosts, each), nil
	}
	switch w.Topology {
	case "complete":
		return network.Complete(hosts, each), nil
	case "ring":
		return network.Torus(hosts, []int{count}, each), nil
	case "mesh", "torus":
		sizes, err := w.gridSizes(count)
		if err != nil {
			return nil, err
		} else if w.Topology == "torus" {
			return network.Torus(hosts, sizes, each), nil
		}
		return network.Mesh(hosts, sizes, each), nil
	case "hypercube":
		dimensions := bits.Len(uint(count)) - 1
		if count != 1<<dimensions {
			return nil, fmt.Errorf("a hypercube needs a power of 2 hosts, such as %d or %d, but there are %d", 1<<dimensions, 2<<dimensions, count)
		}
		return network.Mesh(hosts, slices.Repeat([]int{2}, dimensions), each), nil
	case "tree":
		return network.Tree(hosts, cmp.Or(w.Arity, 2), each), nil
	case "fat-tree":
		return network.FatTree(hosts, cmp.Or(w.Arity, 2), each), nil
	default:
		return network.Star(hosts, each), nil
	}
}

func (w *Wiring) gridSizes(hosts int) ([]int, error) {
	rows := int(math.Sqrt(float64(hosts)))
	for hosts%rows != 0 {
		rows--
	}
	if w.Dimensions == nil {
		return []int{rows, hosts / rows}, nil
	}
	places := 1.0
	for _, size := range w.Dimensions {
		places *= float64(size)
	}
	if places != float64(hosts) {
		return nil, fmt.Errorf("the dimensions of the %s multiply to %.10g, but there are %d hosts; [%d, %d] would fit",
			w.Topology, places, hosts, rows, hosts/rows)
	}
	return w.Dimensions, nil
}

func (w *Wiring) graph(hosts []string, usual network.Link, files *Files) (*network.Topology, []string, error) {
	nodes, degree := make(map[string]int, len(hosts)), make([]int, len(hosts))
	for i, name := range hosts {
		nodes[name] = i
	}
	node := func(name string) int {
		if _, known := nodes[name]; !known {
			nodes[name], degree = len(degree), append(degree, 0)
		}
		degree[nodes[name]]++
		return nodes[name]
	}
	edges, taken := make([]network.Edge, len(w.Links)), map[string]bool{}
	for i, l := range w.Links {
		if len(l.Between) != 2 || l.Between[0] == l.Between[1] {
			return nil, nil, l.At.Errorf("between needs two different ends, as in [a, b]")
		}
		if taken[l.Name] {
			return nil, nil, l.At.Errorf("another link is named %q", l.Name)
		}
		link, err := l.link(w.LinkKind, usual, files)
		if err != nil {
			return nil, nil, err
		}
		edges[i] = network.Edge{From: node(l.Between[0]), To: node(l.Between[1]), Link: link}
		name := cmp.Or(l.Name, l.Between[0]+"-"+l.Between[1])
		if taken[name] {
			name = fmt.Sprintf("%s#%d", name, i)
		}
		edges[i].Name, taken[name] = name, true
	}
	var warnings []string
	for _, l := range w.Links {
		for _, end := range l.Between {
			if n := nodes[end]; n >= len(hosts) && degree[n] == 1 && len(warnings) < 5 {
				warnings = append(warnings, fmt.Sprintf("%s: %q is no host, so it is a switch, but it leads nowhere", l.At, end))
			}
		}
	}
	return network.Graph(len(hosts), edges), warnings, nil
}
