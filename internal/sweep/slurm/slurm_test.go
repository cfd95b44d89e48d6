//go:build unix

package slurm

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseFlags(t *testing.T) {
	for args, want := range map[string]Flags{
		"--array=%4 --time=3":    {atOnce: 4, passed: []string{"--time=3"}},
		"-a %4 -Q":               {atOnce: 4},
		"-a0-9%2":                {atOnce: 2, Shards: 10},
		"-M far -A lab":          {clusters: "far", passed: []string{"-M", "far", "-A", "lab"}},
		"--clusters=a,b -o %N.o": {clusters: "a,b", passed: []string{"--clusters=a,b", "-o", "%N.o"}},
	} {
		got, err := ParseFlags(strings.Fields(args))
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Flags{})); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", args, err, diff)
		}
	}
	for _, args := range []string{"--array=1-5", "--array=1-5%2", "-a", "--array=%0", "--wrap=true"} {
		if _, err := ParseFlags(strings.Fields(args)); err == nil {
			t.Errorf("%s is accepted", args)
		}
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		t.Fatal(err)
	}
}

// A real Slurm has a second cluster only with a database, so scripts stand in for its commands.
func TestJobsAreFollowedOnTheirOwnCluster(t *testing.T) {
	bin, s := t.TempDir(), Sweep{Dir: t.TempDir(), Shards: 3}
	for name, script := range map[string]string{
		"scontrol": `case "$*" in *--clusters=far*) echo 'MaxArraySize = 2';; *) echo 'MaxArraySize = 100';; esac`,
		"sbatch":   `case "$*" in *--open-mode=append*--array=0-1\ *) echo '7;far';; *--array=0\ *) echo '8;far';; esac`,
		"squeue":   `case "$*" in *--clusters=far*) printf 'CLUSTER: far\n7 1\n8 0\n9 0\n';; *) echo '7 0';; esac`,
	} {
		write(t, filepath.Join(bin, name), "#!/bin/sh\n"+script+"\n")
	}
	t.Setenv("PATH", bin)
	flags, err := ParseFlags([]string{"-Mfar"})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Install([]string{"sweep"}); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Submit(t.Context(), []int{0, 1, 2}, flags); err != nil {
		t.Fatal(err)
	}
	shards, jobs, err := s.Active(t.Context())
	if got := slices.Sorted(maps.Keys(shards)); err != nil || !slices.Equal(got, []int{1, 2}) || jobs.CancelCommand() != "scancel --clusters=far 7 8" {
		t.Errorf("shards %v, to stop with %q: %v", got, jobs.CancelCommand(), err)
	}
}

func TestAUsersFilesAreSpared(t *testing.T) {
	for name, refused := range map[string]bool{"job.sh": true, "jobs": true, "bin/slurm.test": false, "bin/0123456789abcdef/slurm.test": false} {
		s := Sweep{Dir: t.TempDir(), Shards: 1}
		path := filepath.Join(s.Dir, name)
		write(t, path, "mine\n")
		_, _, err := s.Active(t.Context())
		if err == nil {
			err = s.Install([]string{"sweep"})
		}
		if content, _ := os.ReadFile(path); string(content) != "mine\n" || (err != nil) != refused {
			t.Errorf("%s now has %.20q: %v", name, content, err)
		}
	}
}

// FuzzFlags wants flags that are passed on to be the user's own, in their order.
func FuzzFlags(f *testing.F) {
	for _, seed := range []string{"--array=0-99%10 -p main", "-a %3 -Mnorth --quiet", "--clusters north --time=5 -a%1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		flags, err := ParseFlags(args)
		if err != nil {
			return
		} else if flags.Shards < 0 || flags.atOnce < 0 {
			t.Fatalf("the flags are %+v", flags)
		}
		for _, word := range flags.passed {
			i := slices.Index(args, word)
			if i < 0 {
				t.Fatalf("%q is passed on", flags.passed)
			}
			args = args[i+1:]
		}
		if again, err := ParseFlags(flags.passed); err != nil || again.atOnce != 0 || again.clusters != flags.clusters {
			t.Errorf("what is passed on, %q, reads as %+v (%v)", flags.passed, again, err)
		}
	})
}
