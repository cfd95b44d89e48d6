package simgrid

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
)

const grid = `<platform version="4.1"><config><prop id="network/model" value="CM02"/></config><zone id="world" routing="Floyd">
<zone id="lab" routing="Full">
  <host id="a" speed="2Gf, 1Gf" pstate="1" core="4"><prop id="wattage_off" value="5"/></host>
  <host id="b" speed="3e9"><disk id="d" read_bw="1Bps" write_bw="1Bps"/></host><router id="gate"/>
  <link id="two" bandwidth="8Mbps" latency="2ms" sharing_policy="SPLITDUPLEX"/><link id="one" bandwidth="1KiBps"/>
  <route src="a" dst="b"><link_ctn id="two" direction="UP"/><link_ctn id="one"/></route>
  <route src="a" dst="gate"><link_ctn id="two_DOWN"/></route><route src="b" dst="gate"><link_ctn id="one"/></route>
  <route src="b" dst="b"><link_ctn id="one"/></route></zone>
<cluster id="c" prefix="n" suffix=".x" radical="7,1-2" core="2" speed="1Gf" bw="1GBps" lat="1us" bb_bw="2GBps" bb_sharing_policy="FATPIPE"/>
<zone id="room" routing="Cluster"><host id="h" speed="1Gf"/><host_link id="h" up="hl" down="hl"/><link id="hl" bandwidth="1GBps"/>
  <cabinet id="k" prefix="k" suffix="" radical="1" speed="1Gf" bw="1GBps" lat="0"/><backbone id="bb" bandwidth="1GBps" latency="0"/></zone>
<link id="wan" bandwidth="1GBps"/><link id="far" bandwidth="1GBps"/>
<zoneRoute src="lab" dst="c" gw_src="gate" gw_dst="nc_router.x"><link_ctn id="wan"/></zoneRoute>
<zoneRoute src="c" dst="room" gw_src="n2.x" gw_dst="h" symmetrical="NO"><link_ctn id="far"/></zoneRoute>
</zone></platform>`

const version3 = `<platform version="3"><AS id="all" routing="Full">
<AS id="p" routing="None"><host id="a" power="5" availability="1.0" state="ON"/></AS>
<cluster id="c" prefix="n" suffix="" radical="0-1" power="7" bw="100" lat="0" sharing_policy="FULLDUPLEX"
  router_id="r" limiter_link="150" loopback_bw="900" loopback_lat="1"/>
<link id="l" bandwidth="10"/><ASroute src="p" dst="c" gw_src="a" gw_dst="r"><link_ctn id="l"/></ASroute>
</AS></platform>`

func read(text string, notes *input.Notes) (*entities.Platform, error) {
	return Read(&input.File{Path: "p.xml", Text: []byte(text)}, nil, notes)
}

func mustRead(t *testing.T, text string) *entities.Platform {
	t.Helper()
	platform, err := read(text, &input.Notes{})
	if err != nil {
		t.Fatal(err)
	}
	return platform
}

func located(err error) bool {
	e, ok := errors.AsType[*input.Error](err)
	return ok && e.File != "" && e.Line > 0
}

func TestHostsAndNotes(t *testing.T) {
	var notes input.Notes
	platform, err := read(grid, &notes)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, h := range platform.Hosts() {
		got = append(got, fmt.Sprintf("%d: %s@%s %dx%v", h.Line, h.Name, h.Site, h.Cores, h.Speed/1e9))
	}
	want := []string{
		"3: a@lab 4x2", "4: b@lab 1x3", "9: n7.x@c 2x1", "9: n1.x@c 2x1", "9: n2.x@c 2x1", "10: h@room 1x1", "11: k1@room 1x1",
		`<config> setting "network/model" left out (line 1)`,
		"wattage_off of a host without wattage_per_state left out (line 3)", "<disk> left out (line 4)",
	}
	if diff := cmp.Diff(want, append(got, notes.List()...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSimGridsOdditiesAreNoted(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`<route src="b" dst="gate">`, `<route src="b" dst="gate" symmetrical="NO">`, "missing route to or from a gateway"},
		{`src="b" dst="b"`, `src="gate" dst="b"`, "route that repeats an earlier one"},
		{`bb_sharing_policy`, `sharing_policy`, "taken as SHARED"},
		{`<host_link id="h" up="hl" down="hl"/>`, ``, "host without a <host_link>"},
	} {
		var notes input.Notes
		if _, err := read(strings.Replace(grid, c.old, c.replacement, 1), &notes); err != nil || !strings.Contains(notes.String(), c.want) {
			t.Errorf("error %v, notes %q; want %q", err, &notes, c.want)
		}
	}
}

func TestLinks(t *testing.T) {
	configured := strings.Replace(grid, `"network/model" value="CM02"`, `"network/loopback-bw" value="5kBps"`, 1)
	for _, c := range []struct {
		text          string
		src, dst, hop int
		want          network.Link
	}{
		{grid, 0, 1, 0, network.Link{Name: "two", Bandwidth: 1e6, Latency: 0.002, Sharing: network.Duplex}},
		{grid, 0, 1, 1, network.Link{Name: "one", Bandwidth: 1024, Sharing: network.Shared}},
		{grid, 2, 3, 0, network.Link{Name: "c_link_7", Bandwidth: 1e9, Latency: 1e-6, Sharing: network.Duplex}},
		{grid, 2, 3, 1, network.Link{Name: "c_backbone", Bandwidth: 2e9, Sharing: network.Unshared}},
		{grid, 0, 0, 0, network.Link{Name: "__loopback__", Bandwidth: 10e9, Sharing: network.Unshared}},
		{configured, 0, 0, 0, network.Link{Name: "__loopback__", Bandwidth: 5000, Sharing: network.Unshared}},
		{version3, 1, 2, 0, network.Link{Name: "c_link_0_limiter", Bandwidth: 150, Sharing: network.Shared}},
		{version3, 1, 1, 0, network.Link{Name: "c_link_0_loopback", Bandwidth: 900, Latency: 1, Sharing: network.Unshared}},
	} {
		topology := mustRead(t, c.text).Topology()
		route, _ := topology.AppendRoute(nil, c.src, c.dst)
		if got := topology.Link(route[c.hop].Link); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"4.1"`, `"2"`, `:1: platform version "2" is not supported`},
		{`"Full"`, `"Wifi"`, ":2: Wifi routing is not supported"},
		{`"Full"`, `"Vivaldi"`, `:6: zone "lab" has routing="Vivaldi"`},
		{grid, `<platform version="4"><actor/></platform>`, ":1: this is a deployment"},
		{`"Full"`, `"None"`, ":6: zone \"lab\" has routing=\"None\""},
		{`speed="3e9"`, `sped="3e9"`, `:4: <host>: unknown attribute "sped"; did you mean "speed"?`},
		{`speed="3e9"`, ``, ":4: <host> needs the attribute speed"},
		{`speed="3e9"`, `speed="1,5Gf"`, `:4: speed of <host>: the comma in "1,5Gf" separates pstates`},
		{`speed="3e9"`, `speed="NaN"`, ":4: speed of <host>"},
		{`speed="3e9"`, `speed="1" state_file="s"`, `:4: the file "s" cannot be read from here`},
		{`speed="3e9"`, `power="1" availability="0.5"`, ":4: availability of <host>"},
		{`pstate="1"`, `pstate="2"`, `:3: pstate of <host>: "2" is not a whole number from 0 to 1`},
		{`"2ms"`, `"inf"`, ":5: latency of <link>: it must be finite"},
		{`"1KiBps"`, `"0"`, ":5: bandwidth of <link>"},
		{`"SPLITDUPLEX"`, `"WIFI"`, ":5: sharing_policy of <link>: WIFI is not supported"},
		{`<link id="one"`, `<link id="two_UP"`, `:5: there is already a link "two_UP"`},
		{`<link id="far"`, `<link id="c_link_7"`, `:12: there is already a link "c_link_7"`},
		{`<host id="b"`, `<host id="a"`, `:4: the name "a" is already used on line 3`},
		{` direction="UP"`, ``, `:6: link "two" is SPLITDUPLEX`},
		{`"wan"/>`, `"wan" direction="UP"/>`, `:13: link "wan" is not SPLITDUPLEX`},
		{`"wan"/>`, `"wam"/>`, `:13: unknown link "wam"; did you mean "wan"?`},
		{`<link_ctn id="wan"/>`, ``, ":13: <zoneRoute> needs at least one"},
		{`dst="gate"`, `dst="gat"`, `:7: dst of <route>: unknown host, router or zone "gat"`},
		{`src="b" dst="b"`, `src="b" dst="a"`, ":8: line 6 already gives a route"},
		{`gw_src="gate"`, `gw_src="h"`, `:13: the gateway "h" must be a host or router inside "lab"`},
		{`"7,1-2"`, `"2-1"`, ":9: radical of <cluster>"},
		{`"7,1-2"`, `"0-2000000000"`, "at most 10000000 hosts"},
		{`bb_bw="2GBps"`, `bb_lat="1s"`, "give bb_bw too"},
		{`bb_bw="2GBps"`, `topology="TORUS" topo_parameters="2,2"`, "the radical has 3 hosts"},
		{`bb_bw="2GBps"`, `topology="FAT_TREE" topo_parameters="2;3;1;1"`, "topo_parameters of a FAT_TREE must be"},
		{`bb_bw="2GBps"`, `topology="FAT_TREE" topo_parameters="1;3;9999999;9999999"`, "links; make the cluster smaller"},
		{`bb_bw="2GBps"`, `topology="DRAGONFLY" topo_parameters="3,1;1,1;1,1;1"`, "3 groups need"},
		{`<router id="gate"/>`, `<peer id="p"/>`, ":4: <peer> must be in a zone with"},
		{`<router id="gate"/>`, `<include file="x.xml"/>`, ":4: <include> is not supported"},
		{`<router id="gate"/>`, `<trace_connect/>`, ":4: <trace_connect> needs the attribute trace"},
		{`<router id="gate"/>`, `<ruter/>`, `unknown element "ruter"; did you mean "router"?`},
		{`</platform>`, `<zone id="z" routing="Full"/></platform>`, ":15: nothing can connect"},
		{grid, `<platform version="4"/>`, ":1: the platform has no hosts"},
		{`<router id="gate"/>`, repeat(`<zone id="z%d" routing="Full">`, 100) + strings.Repeat("</zone>", 100), "nested at most"},
	} {
		_, err := read(strings.Replace(grid, c.old, c.replacement, 1), &input.Notes{})
		if !located(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s gives %v; want %q", c.replacement, err, c.want)
		}
	}
}

func TestLimitsAreCheckedBeforeAnythingIsMade(t *testing.T) {
	const cluster = `<cluster id="%s" prefix="%[1]s" suffix="" speed="1f" bw="1Bps" lat="0" radical="1-6000000" %s/>`
	for want, clusters := range map[string]string{
		"at most 10000000 hosts":   fmt.Sprintf(cluster, "a", "") + fmt.Sprintf(cluster, "b", ""),
		"more than 30000000 links": fmt.Sprintf(cluster, "a", `topology="FAT_TREE" topo_parameters="2;2,3000000;4,4;1,1"`),
		"not the product":          fmt.Sprintf(cluster, "a", `topology="TORUS" topo_parameters="2,2"`),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(`<platform version="4"><zone id="z" routing="Full">`+clusters+`</zone></platform>`, &input.Notes{})
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; !located(err) || !strings.Contains(err.Error(), want) || bytes > 1e6 {
			t.Errorf("got %v after allocating %d bytes; want %q", err, bytes, want)
		}
	}
}

func repeat(format string, n int) string {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, format, i)
	}
	return string(text)
}

func TestTruncatedFilesAreRecognizedAndRefused(t *testing.T) {
	for end := len("<platform"); end < len(version3); end++ {
		_, err := read(version3[:end], &input.Notes{})
		if !Recognize([]byte(version3[:end])) || !located(err) || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("%q gives %v", version3[:end], err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{grid, version3, peers, centres, metered, bypassed, square("Dijkstra"), torusCluster, fatTreeCluster, dragonflyCluster} {
		f.Add(seed)
	}
	large := regexp.MustCompile(`\d{4}`)
	f.Fuzz(func(t *testing.T, text string) {
		if large.MatchString(text) {
			t.Skip("a valid cluster may take seconds to build")
		}
		platform, err := read(text, &input.Notes{})
		if err != nil {
			if !located(err) {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		topology, hosts := platform.Topology(), len(platform.Hosts())
		for pair := 0; pair < hosts*hosts; pair += 1 + hosts*hosts/500 {
			route, found := topology.AppendRoute(nil, pair/hosts, pair%hosts)
			if path := topology.Path(route); found != (len(route) > 0) || path.Bandwidth <= 0 {
				t.Fatalf("route %v, found %v, is %+v", route, found, path)
			}
		}
	})
}
