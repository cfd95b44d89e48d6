package swf

import (
	"testing"

	"github.com/gridloom/gridloom/entities"
)

func TestDivide(t *testing.T) {
	host := func(site string, cores int, memory float64) entities.Host {
		return entities.Host{Site: site, Cores: cores, Memory: memory, Speed: 1}
	}
	two := []entities.Host{host("", 4, 8), host("", 4, 8)}
	mixed := []entities.Host{host("a", 4, 8), host("b", 2, 4), host("b", 2, 4), host("b", 2, 4), host("b", 2, 4)}
	for _, c := range []struct {
		why        string
		hosts      []entities.Host
		processors int
		memory     float64
		want       layout
	}{
		{"on fewest hosts", two, 4, 2, layout{1, 4, false, 8}},
		{"a host holds only two", two, 4, 3, layout{2, 2, false, 6}},
		{"not confined to the one large host", mixed, 4, 2, layout{2, 2, false, 4}},
		{"no equal shares, but full hosts fit", two, 7, 2, layout{1, 7, true, 8}},
		{"a host holds three, so five take six", two, 5, 2.5, layout{2, 3, false, 7.5}},
		{"too large for the machine", two, 6, 4, layout{1, 6, true, 16}},
	} {
		if got := newMachine(c.hosts).divide(c.processors, c.memory); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.why, got, c.want)
		}
	}
}
