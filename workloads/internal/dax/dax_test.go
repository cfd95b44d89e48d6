package dax

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/workloads/internal/workflow/workflowtest"
)

const version2 = `<adag xmlns="urn:dax" version="2.1" name="demo" jobCount="9">
<job id="a" runtime="1.5" cores="2"><uses file="log" link="output" size="7"/><uses file="given" link="input" size="1"/></job>
<job id="b" runtime="-3"><uses file="log" link="output" size="-4"/></job>
<job id="c" runtime="2">
  <uses file="log" link="input" size="7"/></job>
<job id="d" runtime="1" name="d" num_procs="3" deadline="5"/>
<child ref="c"><parent ref="a"/><parent ref="b"/><parent ref="a"/></child>
<child ref="d"><parent ref="c"/></child>
</adag>`

const version3 = `<adag version="3.6"><file name="x"><pfn url="x"/></file>
<child ref="b"><parent ref="a"/></child>
<job id="a"><argument>-o <file name="y"/></argument><uses name="x" link="inout" size="5"/><uses name="y" link="output"/></job>
<job id="b"><profile namespace="pegasus" key="runtime">60</profile><uses name="x" link="input"/><uses name="y" link="none"/></job>
</adag>`

const profiles = `<adag version="3.6"><executable name="x"><pfn url="x"/><profile namespace="pegasus" key="memory">9</profile></executable>
<job id="a"><profile namespace="pegasus" key="runtime"> 2<!-- s -->.5
</profile><profile namespace="pegasus" key="cores"><![CDATA[4]]></profile><profile namespace="pegasus" key="memory">2</profile></job>
<job id="b" runtime="1" cores="2"><profile namespace="pegasus" key="runtime">7</profile><profile namespace="pegasus" key="cores">2</profile></job>
<job id="c" runtime="3"><profile namespace="env" key="memory">much</profile><profile namespace="pegasus" key="cores"/></job>
</adag>`

func TestRefusesBadProfiles(t *testing.T) {
	for text, want := range map[string]string{
		"2GB": ":3: memory must be a finite number", "-2": ":3: memory must not be negative", "1e308": ":3: memory of 1e308 MiB is too large",
		"<b/>": ":3: <b> cannot be inside <profile>",
	} {
		workflowtest.Reader(Read).Refuses(t, strings.Replace(profiles, `"memory">2<`, `"memory">`+text+"<", 1), want)
	}
}

func TestRead(t *testing.T) {
	for text, want := range map[string][]string{
		version2: {
			"demo", "2: a 15f x2", "3: b 0f x1", "4: c 20f x1 <a/log=7 <b/log=0", "6: d 10f x3 <c",
			"negative run time taken as 0 (line 3)", "negative file size taken as 0 (line 3)", `job attribute "deadline" left out (line 6)`,
			"file with two sizes taken at its producer's size (line 5)",
		},
		version3: {
			"sample", "3: a 0f x1", "4: b 600f x1 <a/x=5",
			"missing run time taken as 0 (line 3)",
		},
		profiles: {
			"sample", "2: a 25f x4 2.097152e+06B", "4: b 10f x2", "5: c 30f x1",
			`<profile key="memory"> left out (2 times, first on line 1)`, `<profile key="runtime"> left out, as the job's attribute differs (line 4)`,
		},
	} {
		got, err := workflowtest.Reader(Read).Outline(text)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("error %v; outline (-want +got):\n%s", err, diff)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"1.5"`, `"NaN"`, ":2: runtime must be a finite number"},
		{`"1.5"`, `"-Inf"`, ":2: runtime must be a finite number"},
		{`"1.5"`, `"1e999"`, ":2: runtime must be a finite number"},
		{`"-4"`, `"4kB"`, ":3: size must be a finite number"},
		{`cores="2"`, `cores="-2"`, ":2: cores must not be negative"},
		{`cores="2"`, `cores="2" numprocs="2"`, ":2: numprocs: the job already has"},
		{`id="d"`, `id="` + strings.Repeat("d", 5000) + `"`, ":6: a task's name has 5000 bytes"},
		{`id="b"`, `id="a"`, `:3: task "a" is already defined on line 2`},
		{`id="b"`, ``, ":3: <job> needs the attribute id"},
		{`file="given"`, ``, ":2: <uses> needs a file or name"},
		{`"output"`, `"out"`, `:2: unknown link "out"`},
		{`parent ref="c"`, `parent ref="e"`, `:8: unknown parent "e"`},
		{`<child ref="d"><parent ref="c"/></child>`, `<child ref="e"/>`, `:8: unknown child "e"`},
		{`child ref="d"`, `child ref="a"`, "cycle"},
		{`<job id="d"`, `<dax id="d"`, ":6: <dax> runs a sub-workflow"},
		{`<job id="d"`, `<jobs id="d"`, `:6: unknown element "jobs"; did you mean "job"?`},
		{`"2.1"`, `"5.0"`, `:1: DAX version "5.0" is not supported`},
		{version2, `<adag/>`, "no tasks"},
	} {
		workflowtest.Reader(Read).Refuses(t, strings.Replace(version2, c.old, c.replacement, 1), c.want)
	}
}

func TestTruncatedFilesAreRecognizedAndRefused(t *testing.T) {
	for end := len("<adag"); end < len(version2); end++ {
		if !Recognize([]byte(version2[:end])) {
			t.Fatalf("%q is not recognized", version2[:end])
		}
		workflowtest.Reader(Read).Refuses(t, version2[:end], "truncated")
	}
}

func FuzzRead(f *testing.F) { workflowtest.Reader(Read).Fuzz(f, version2, version3, profiles) }
