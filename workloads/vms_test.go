package workloads_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// archiveOf takes entries "name=text", and links "name>target".
func archiveOf(t testing.TB, entries ...string) string {
	var text bytes.Buffer
	archive := tar.NewWriter(&text)
	for _, entry := range entries {
		name, data, _ := strings.Cut(entry, "=")
		header := &tar.Header{Name: name, Size: int64(len(data)), Format: tar.FormatGNU}
		if name, target, isLink := strings.Cut(entry, ">"); isLink {
			header.Name, header.Linkname, header.Typeflag = name, target, tar.TypeSymlink
		}
		if err := archive.WriteHeader(header); err != nil {
			t.Fatal(err)
		} else if _, err := io.WriteString(archive, data); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// expectVMs compares a file with a line for each VM and note.
func expectVMs(t *testing.T, text string, options workloads.Options, want ...string) {
	t.Helper()
	c := parse(t, text, options)
	var got []string
	for _, vm := range c.Workload.VMs {
		line := fmt.Sprintf("%s %dx%vMIPS %vMB %vs", vm.Name, vm.Cores, vm.Speed/1e6, vm.Memory/1e6, vm.Lifetime)
		if vm.Demand != nil {
			line += fmt.Sprint(" ", *vm.Demand)
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, append(got, c.Notes...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPlanetLabTracesComeInNameOrderAndBlocks(t *testing.T) {
	day := archiveOf(t, "day/d=4\n0\n0\n", "day/B=0\n0\n100\n", "day/._B=junk", "day/c=\ufeff0\r\n3\r\n0\r\n\r\n", "day/a=1\n2\n3", "day/e>a")
	expectVMs(t, day, workloads.Options{},
		"B 1x2500MIPS 870MB 900s {[0 300 600] [0 0 1]}", "a 1x2000MIPS 1740MB 900s {[0 300 600] [0.01 0.02 0.03]}",
		"c 1x1000MIPS 1740MB 900s {[0 300 600] [0 0.03 0]}", "d 1x500MIPS 613MB 900s {[0 300 600] [0.04 0 0]}",
		"links and special files left out (1)")
	for i, vm := range parse(t, day, workloads.Options{RetireIdle: true}).Workload.VMs {
		if want := []float64{300, 900, 900, 600}[i]; vm.Lifetime != want {
			t.Errorf("%s retires at %v, want %v", vm.Name, vm.Lifetime, want)
		}
	}
	expectVMs(t, archiveOf(t, "a=CPU;\r1,5;\r2 %;\r"), workloads.Options{}, "a 1x2500MIPS 870MB 600s {[0 300] [0.015 0.02]}", "titles above the samples left out (1)")
	expectVMs(t, archiveOf(t, "a=# one\n# two\n0.5\n1\n"), workloads.Options{}, "a 1x2500MIPS 870MB 600s {[0 300] [0.005 0.01]}",
		"no sample is above 1, yet each is taken as a percentage, not as a share")
	expectVMs(t, archiveOf(t, "../a=1\n", "../b=1\n2\n"), workloads.Options{},
		"a 1x2500MIPS 870MB 300s {[0] [0.01]}", "b 1x2000MIPS 1740MB 600s {[0 300] [0.01 0.02]}",
		`the traces differ in length, and so their VMs in lifetime ("a" has 1 samples, "b" has 2)`)
}

func TestPlanetLabTracesMayHaveMemoryToo(t *testing.T) {
	for _, text := range []string{"20 5\n1.5 7\n", "20\t5\n1,5\t7\n", "20;5\n1,5;7\n", "20.0,5.0\n1.5,7.0\n", "20 % 5 %\n1.5% 7%\n"} {
		expectVMs(t, archiveOf(t, "a="+text), workloads.Options{}, "a 1x2500MIPS 870MB 600s {[0 300] [0.2 0.015]}",
			"second columns taken as the use of memory, and left out (1)")
	}
	for text, want := range map[string]string{
		"20 5\n20\n": "a:2: some lines have one figure", "20 5 1\n": "a:1: expected a percentage", "20 x\n": "a:1: expected a percentage",
		"0 20\n1 30\n2 10\n": "must be the CPU", "mem cpu\n5 20\n": "must be the CPU", "NaN 5\n20 5\n": "a:1: expected a percentage",
	} {
		refuses(t, archiveOf(t, "a="+text), workloads.Options{}, want)
	}
}

func TestFaultyPlanetLabTracesAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		`a:2: expected a percentage from 0 to 100, not "101"`: archiveOf(t, "a=1\n101\n"),
		`a:2: the line is blank`:                              archiveOf(t, "a=1\n\n2\n"),
		`a:1: expected a percentage`:                          archiveOf(t, "a=#DIV/0!\n2\n"),
		`not "NaN"`:                                           archiveOf(t, "a=NaN\n"),
		"a:1: the file is empty":                              archiveOf(t, "a=\n"),
		`both "mon" and "tue"`:                                archiveOf(t, "mon/a=1\n", "tue/b=1\n"),
		`has "a" twice`:                                       archiveOf(t, "a=1\n", "a=2\n"),
		"holds no traces":                                     archiveOf(t, "a>b"),
		"truncated":                                           archiveOf(t, "a=1\n2\n3\n")[:514],
	} {
		refuses(t, text, workloads.Options{}, want)
	}
	refuses(t, "id,work\na,1\n", workloads.Options{RetireIdle: true}, "retire_idle does not apply")
}

func TestARealPlanetLabDay(t *testing.T) {
	data, err := os.ReadFile(publicdata.Path(t, "planetlab/20110303.tar.gz"))
	if err != nil {
		t.Fatal(err)
	}
	s, err := inventory.Of(parse(t, string(data), workloads.Options{}))
	if err != nil || s.VMs != 1052 || s.Samples != 302976 || math.Round(*s.MeanSample*302976*100) != 3730979 {
		t.Errorf("got %+v, %v", s.VMSummary, err)
	}
}

func withFile(text string) workloads.Options {
	return workloads.Options{Open: func(name string, _ int) (string, []byte, error) { return "f:" + name, []byte(text), nil }}
}

func TestVMListsAndCurves(t *testing.T) {
	expectVMs(t, "vm,cores,memory\nworker,4,8GB\n", workloads.Options{}, "worker 4x0MIPS 8000MB 0s")
	expectVMs(t, "name;speed;lifetime;demand\na;1Gf;1h;0,5\nb;1Gf;;{0: 0, 1min: 1}\n", workloads.Options{},
		"a 1x1000MIPS 0MB 3600s {[0] [0.5]}", "b 1x1000MIPS 0MB 60s {[0 60] [0 1]}")
	const list = "name,count,speed,demand\nweb,2,1Gf,curves.csv\n"
	for _, curves := range []string{
		"time,web2,web1\n0,0.5,0\n30,,1\n1min,0.25,\n",
		"time,web2,web1\r0,0.5,0\r30,,1\r1min,0.25,\r",
		"Load\nVM;Time;Demand;\nweb1;0;0;\nweb2;0;0,5;\n;;;\nweb1;30;1;\nweb2;60;0,25;\n",
	} {
		expectVMs(t, list, withFile(curves), "web1 1x1000MIPS 0MB 30s {[0 30] [0 1]}", "web2 1x1000MIPS 0MB 60s {[0 60] [0.5 0.25]}")
	}
	expectVMs(t, list, withFile("time,demand\n0,0\n9,1\n"), "web1 1x1000MIPS 0MB 9s {[0 9] [0 1]}", "web2 1x1000MIPS 0MB 9s {[0 9] [0 1]}")
	for want, curves := range map[string]string{
		`none for "web2"`:                      "time,web1,db\n0,0,0\n1,1,1\n",
		"curves.csv:3: the row has 2 cells":    "time,web1,web2\n0,0,0\n1,1\n",
		`curves.csv:3: demand: "x" is not a`:   "time,web1,web2\n0,0,0\n1,1,x\n",
		"curves.csv:3: demand: the times must": "time,web1,web2\n0,0,0\n0,1,1\n",
		"50, which is no share from 0 to 1":    "time,web1,web2\n0,0,0\n1,50,1\n",
	} {
		refuses(t, list, withFile(curves), want)
	}
	refuses(t, "vm,cores\n", workloads.Options{}, "no VMs follow")
}

// The day 20110303 has a mean of 12.3% and a standard deviation of 17.1 points. Cutting the
// means off takes a little from both.
func TestPlanetLabLikeHasTheRealDaysMoments(t *testing.T) {
	w, err := workloads.PlanetLabLike{Count: 4000, Duration: 3500, Mean: 0.123}.Generate(sim.Key{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var shares []float64
	for _, vm := range w.VMs {
		if shares = append(shares, vm.Demand.Shares...); vm.Check() != nil || vm.Lifetime != 3600 {
			t.Fatalf("%+v: %v", vm, vm.Check())
		}
	}
	if mean, deviation := stat.MeanStdDev(shares, nil); math.Abs(mean-0.123) > 0.01 || math.Abs(deviation-0.171) > 0.025 {
		t.Errorf("the mean is %v and the standard deviation %v", mean, deviation)
	}
	if _, err := workloads.Write(io.Discard, w, "yaml"); err == nil {
		t.Error("VMs were written, or lost in silence")
	}
}

func FuzzVMs(f *testing.F) {
	f.Add(archiveOf(f, "a=1\n0\n0\n"), "")
	f.Add(archiveOf(f, "a=cpu,mem\n1,5\n0,9\n"), "")
	f.Add("vm,speed,demand\na,1,c.csv\n", "time,a,b\n0,1,1\n5,0,\n")
	f.Add("name;speed;demand\na;1;c.csv\n", "vm;time;demand\na;0;0,5\na;1;1\n")
	f.Fuzz(func(t *testing.T, text, curves string) {
		if strings.Contains(strings.ToLower(text), "count") {
			t.Skip("it may rightly ask for millions")
		}
		c, err := workloads.Parse("f", []byte(text), withFile(curves))
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Fatalf("the error does not name the file: %v", err)
		} else if err != nil || c.Workload == nil || c.Workload.Traits&entities.VMs == 0 {
			return
		}
		for _, vm := range c.Workload.VMs {
			if err := vm.Check(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
