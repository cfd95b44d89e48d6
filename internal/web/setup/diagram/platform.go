package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/units"
)

// Above these, a platform is summed up.
const (
	mostEndpoints = 64
	mostNodes     = 160
	mostLinks     = 400
	mostGroups    = 14
)

// OfPlatform draws hosts, stores, switches and links, or else the groups of hosts.
func OfPlatform(p *entities.Platform) *Diagram {
	hosts := slices.DeleteFunc(slices.Clone(p.Hosts()), func(h entities.Host) bool { return h.VM != nil })
	d := &Diagram{Title: "Platform", Width: width, Facts: platformFacts(p, hosts)}
	if endpoints := len(p.Hosts()) + len(p.Stores()); endpoints <= mostEndpoints {
		if w, found := wiringOf(p.Topology(), len(p.Hosts()), endpoints); found && w.nodes <= mostNodes && len(w.edges) <= mostLinks {
			d.drawWiring(p, w)
			return d
		}
	}
	d.drawGroups(hosts)
	return d
}

func platformFacts(p *entities.Platform, hosts []entities.Host) string {
	const mostCounted = 100_000 // a complete graph may have billions
	facts := text.Count(len(hosts), "host") + " with " + coresOf(hosts)
	if sites := len(grouped(hosts, siteOf)); sites > 1 {
		facts += ", at " + text.Count(sites, "site")
	}
	if stores := len(p.Stores()); stores > 0 {
		facts += "; " + text.Count(stores, "store")
	}
	var bandwidths []bandwidth
	for _, link := range p.Topology().Links() {
		if len(bandwidths) == mostCounted {
			return facts + "; more than " + text.Count(mostCounted, "link") + "."
		}
		bandwidths = append(bandwidths, bandwidth(link.Bandwidth))
	}
	if len(bandwidths) == 0 {
		return facts + "."
	}
	return fmt.Sprintf("%s; %s (%s).", facts, text.Count(len(bandwidths), "link"), span(bandwidths))
}

type bandwidth float64

func (b bandwidth) String() string {
	if math.IsInf(float64(b), 1) {
		return "unlimited"
	}
	return units.Bandwidth(b).String()
}

func coresOf(hosts []entities.Host) string {
	cores, speeds := 0, make([]units.Speed, len(hosts))
	for i := range hosts {
		cores, speeds[i] = cores+hosts[i].Cores, units.Speed(hosts[i].Speed)
	}
	return text.Count(cores, "core") + " of " + span(speeds)
}

func siteOf(h *entities.Host) string { return cmp.Or(h.Site, "no site") }

func kindOf(h *entities.Host) string { return fmt.Sprint(h.Cores, h.Speed, h.Memory) }

// grouped keeps the order in which the keys first occur.
func grouped[T any](items []T, key func(*T) string) (groups [][]T) {
	index := map[string]int{}
	for i := range items {
		k := key(&items[i])
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], items[i])
	}
	return groups
}

func (d *Diagram) drawWiring(p *entities.Platform, w wiring) {
	const side, top, mostNamed = 40, 22, 32
	hosts, endpoints := p.Hosts(), len(p.Hosts())+len(p.Stores())
	points, height := place(w), min(250, 90+10*float64(w.nodes))
	for i, at := range points {
		points[i] = point{width/2 + (at.X-0.5)*min(width-2*side, 1.5*height), top + at.Y*height}
		d.Height = max(d.Height, points[i].Y+top+margin)
	}
	d.drawLinks(w.edges, points)
	sites := make([]string, len(hosts))
	for i := range hosts {
		sites[i] = siteOf(&hosts[i])
	}
	paintOf := d.legend(sites)
	for node, at := range points {
		b := box{at, 7, 7, grey, "switch"}
		if node < len(hosts) {
			b = box{at, 12, 12, paintOf(sites[node]), hostTip(hosts[node])}
		} else if node < endpoints {
			b = box{at, 18, 10, grey, p.EndpointName(node) + "\nstore"}
		}
		d.Boxes = append(d.Boxes, b)
	}
	if endpoints <= mostNamed {
		taken := slices.Clone(d.Boxes)
		for node, neighbours := range w.neighbours()[:endpoints] {
			taken = d.labelBeside(shortened(p.EndpointName(node), 2*side), points[node], awayFrom(neighbours, node, points), taken)
		}
	}
	d.Caption = "Hosts, and the links that routes take."
	if w.nodes > endpoints {
		d.Caption += " Small grey squares are switches."
	}
}

func hostTip(h entities.Host) string {
	lines := []string{h.Name, coresOf([]entities.Host{h})}
	if h.Memory > 0 {
		lines = append(lines, units.Bytes(h.Memory).String()+" of memory")
	}
	if h.Site != "" {
		lines = append(lines, "at "+h.Site)
	}
	return strings.Join(lines, "\n")
}

// drawLinks makes those of more bandwidth thicker.
func (d *Diagram) drawLinks(edges []network.Edge, points []point) {
	var bandwidths []float64
	for _, e := range edges {
		bandwidths = append(bandwidths, e.Bandwidth)
	}
	slices.Sort(bandwidths)
	bandwidths = slices.Compact(bandwidths)
	for _, e := range edges {
		rank := float64(slices.Index(bandwidths, e.Bandwidth)) / float64(max(1, len(bandwidths)-1))
		d.Lines = append(d.Lines, line{points[e.From], points[e.To], 1 + 1.5*rank, fmt.Sprintf("link %s\n%v, with a latency of %v", e.Name, bandwidth(e.Bandwidth), units.Seconds(e.Latency))})
	}
}

// drawGroups hangs the sites, or in one site the kinds of host, from a bar that stands for the network.
func (d *Diagram) drawGroups(hosts []entities.Host) {
	const boxWidth, boxHeight, row = width/2 - 16, 3*lineHeight + 4, 3*lineHeight + 9
	groups, by := grouped(hosts, siteOf), "site"
	if len(groups) == 1 {
		groups, by = grouped(hosts, kindOf), "kind"
	}
	slices.SortStableFunc(groups, func(a, b []entities.Host) int { return cmp.Compare(len(b), len(a)) })
	names := make([]string, len(groups))
	for i, group := range groups {
		if names[i] = group[0].Name; by == "site" {
			names[i] = siteOf(&group[0])
		} else if len(group) > 1 {
			names[i] += " and its like"
		}
	}
	if last := mostGroups - 1; len(groups) > mostGroups {
		names[last] = text.Count(len(groups)-last, "other "+by)
		groups = append(groups[:last], slices.Concat(groups[last:]...))
	}
	for i, group := range groups {
		at := point{width/2 + float64(2*(i%2)-1)*(width/2-boxWidth/2-1), margin + row*(float64(i/2)+0.5)}
		cores, speeds, _ := strings.Cut(coresOf(group), " of ")
		lines := []string{names[i], text.Count(len(group), "host") + ", " + cores, speeds}
		d.Lines = append(d.Lines, line{From: at, To: point{width / 2, at.Y}, Width: 1})
		d.Boxes = append(d.Boxes, box{at, boxWidth, boxHeight, paints[0], strings.Join(lines, "\n")})
		for j, words := range lines {
			d.Labels = append(d.Labels, label{point{at.X, at.Y + lineHeight*float64(j-1)}, shortened(words, boxWidth+2*letter), 0.5, true})
		}
		d.Height = at.Y + row/2 + margin
	}
	d.Boxes = append(d.Boxes, box{point{width / 2, d.Height / 2}, 6, d.Height - row/2, grey, "the network"})
	d.Caption = "Hosts by " + by + ". The grey bar stands for the whole network."
}
