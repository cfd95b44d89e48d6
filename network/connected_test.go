package network_test

import (
	"testing"

	"github.com/gridloom/gridloom/network"
)

func TestJoinsAllAgreesWithTheRoutes(t *testing.T) {
	link, names := network.Link{Bandwidth: 1}, []string{"a", "b", "c"}
	attachments := []network.Attachment{{Node: 2}, {Links: map[int]network.Link{0: link, 2: link}}, {Links: map[int]network.Link{0: link, 1: link, 2: link}}}
	for name, base := range map[string]*network.Topology{
		"star":   network.Star(names, link),
		"tree":   network.Tree(names, 2, link),
		"chain":  network.Graph(3, []network.Edge{{From: 0, To: 1, Link: link}, {From: 1, To: 2, Link: link}}),
		"island": network.Graph(3, []network.Edge{{From: 0, To: 1, Link: link}}),
	} {
		topology := base.WithAttachments(3, attachments).WithAliases(3, 1)
		for endpoint := range 7 {
			want := true
			for other := range 4 {
				_, to := topology.AppendRoute(nil, endpoint, other)
				_, from := topology.AppendRoute(nil, other, endpoint)
				want = want && to && from
			}
			if got := topology.JoinsAll(endpoint); got != want {
				t.Errorf("%s: JoinsAll(%d) = %v, want %v", name, endpoint, got, want)
			}
		}
	}
}
