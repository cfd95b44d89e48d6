package slurm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// A pair is Key=value. Keys are read in any case.
type pair struct{ key, value string }

func (p pair) is(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, p.key) })
}

func (p pair) String() string { return p.key + "=" + p.value }

func (p pair) wrong(want string) error {
	return fmt.Errorf("%s must be %s, not %q", p.key, want, p.value)
}

// A statement is a line of slurm.conf, with those that continue it.
type statement struct {
	pairs []pair
	at    input.Position
	line  int // in the main file: its own, or that of the Include
}

// An Opener reads a file that a line names.
type Opener func(name string, line int) (path string, data []byte, err error)

var (
	confLine    = lazy.Regexp(`(?im)^[ \t]*(NodeName|PartitionName|ClusterName|SlurmctldHost|SchedulerType)[ \t]*=`)
	includeLine = lazy.Regexp(`(?i)^include\s+(.+)$`)
	firstPair   = lazy.Regexp(`^([A-Za-z][\w+-]*)\s*=\s*("[^"]*"|\S*)\s*`)
	comment     = lazy.Regexp(`(^|[^\\])#.*`)
)

// IsConf reports whether the text is a slurm.conf.
func IsConf(text []byte) bool {
	const enough = 1 << 16
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return (firstPair().Match(line) || includeLine().Match(line)) && confLine().Match(text[:min(len(text), enough)])
		}
	}
	return false
}

// statementsOf reads a file, and those that it includes. The line is that of the Include in the main file, or 0.
func statementsOf(file *input.File, open Opener, mainLine, depth int) (all []statement, err error) {
	number, first, joined := 0, 0, ""
	for line := range bytes.Lines(append(slices.Clip(file.Text), "\n\n"...)) {
		number++
		if joined == "" {
			first = number
		}
		text, goesOn := strings.CutSuffix(strings.TrimSpace(comment().ReplaceAllString(string(line), "$1")), `\`)
		joined += text
		if goesOn {
			continue
		}
		s := statement{at: file.At(first), line: first}
		if mainLine > 0 {
			s.line = mainLine
		}
		if match := includeLine().FindStringSubmatch(joined); match != nil {
			var included []statement
			included, err = include(strings.Trim(match[1], `"`), open, s.line, depth)
			all = append(all, included...)
		} else if s.pairs, err = pairsOf(joined); len(s.pairs) > 0 {
			all = append(all, s)
		}
		joined = ""
		if err != nil {
			return nil, s.at.Locate(err)
		}
	}
	return all, nil
}

func include(name string, open Opener, line, depth int) ([]statement, error) {
	const deepest = 4
	if open == nil {
		return nil, errors.New("no other file can be included here")
	} else if depth == deepest {
		return nil, fmt.Errorf("files include each other more than %d deep", deepest)
	}
	path, data, err := open(name, line)
	if err != nil {
		return nil, err
	}
	file, err := input.NewFile(path, data)
	if err != nil {
		return nil, err
	}
	return statementsOf(file, open, line, depth+1)
}

func pairsOf(text string) (pairs []pair, _ error) {
	if err := input.CheckText(text); err != nil {
		return nil, err
	}
	for text = strings.Join(strings.Fields(text), " "); text != ""; {
		match := firstPair().FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("expected Key=value, but found %.40q", text)
		}
		pairs, text = append(pairs, pair{match[1], strings.Trim(match[2], `"`)}), text[len(match[0]):]
	}
	return pairs, nil
}

func (p pair) whole(least int) (int, error) {
	n, ok := figure(p.value)
	if !ok || n != float64(int(n)) || int(n) < least {
		return 0, p.wrong(fmt.Sprintf("a whole number from %d", least))
	}
	return int(n), nil
}

// seconds returns 0 for no limit.
func (p pair) seconds() (float64, error) {
	seconds, ok := duration(p.value)
	if !ok && !isUnlimited(p.value) && !strings.EqualFold(p.value, "NONE") {
		return 0, p.wrong("minutes, or a time such as 2-12:00:00")
	}
	return seconds, nil
}

func (p pair) yes() (bool, error) {
	switch strings.ToUpper(p.value) {
	case "YES", "TRUE", "1":
		return true, nil
	case "NO", "FALSE", "0":
		return false, nil
	}
	return false, p.wrong("YES or NO")
}
