package batsim

import (
	"maps"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
)

// deepest limits sequences within sequences.
const deepest = 100

// A kind is a type of profile, under whichever name.
type kind uint8

const (
	unsupported kind = iota
	delay
	sequence
	parallel    // flop for each host, and bytes for each pair, in lists
	homogeneous // one figure that holds for each host, and one for each pair
	total       // one figure that the hosts share, and one that the pairs do
)

// kindOf knows the names of Batsim 1 and 2, of 3 and 4, and of 5.
func kindOf(name string) kind {
	switch name {
	case "delay", "DelayProfile":
		return delay
	case "composed", "SequentialCompositionProfile":
		return sequence
	case "msg_par", "parallel", "ParallelTaskProfile":
		return parallel
	case "msg_par_hg", "parallel_homogeneous", "ParallelTaskHomogeneousProfile":
		return homogeneous
	case "msg_par_hg_tot", "parallel_homogeneous_total":
		return total
	}
	return unsupported
}

// A profile is what a job does: it waits, and it computes.
type profile struct {
	seconds             float64
	flopEach, flopInAll float64 // for each host; shared among them
	endsInDelay, fails  bool

	// What may keep a job from being simulated.
	unsupportedType   string
	talks, talksIfTwo bool // it communicates; it does so on more than one host
	hosts             int  // that its lists are for: 0 is any number, and -1 that they disagree

	line   int
	steps  []string // of a sequence, until they are summed
	repeat float64
}

// flop returns the work of each host of a job.
func (p *profile) flop(hosts int) float64 { return p.flopEach + p.flopInAll/float64(hosts) }

// amounts are the value of cpu or com.
type amounts struct {
	most          float64
	count         int
	given, isList bool
}

func (d *document) amounts(key string) (a amounts) {
	read := func() {
		x := d.number(key)
		if x < 0 {
			d.failf("%s must not be negative", key)
		}
		a.most, a.count = max(a.most, x), a.count+1
	}
	a.given, a.isList = true, d.json.PeekKind() == '['
	if a.isList {
		d.each(key, read)
	} else {
		read()
	}
	return a
}

// profileKeys are what a profile states, in any order.
type profileKeys struct {
	typeName, strategy string
	delay              *float64
	cpu, com           amounts
	steps              []string
}

func (d *document) profile(name string) *profile {
	p, k := &profile{line: d.at().Line, repeat: 1}, profileKeys{}
	for key := range d.members("a profile") {
		switch key {
		case "type":
			k.typeName = d.name(key)
		case "delay":
			k.delay = new(d.number(key))
		case "cpu":
			k.cpu = d.amounts(key)
		case "com":
			k.com = d.amounts(key)
		case "generation_strategy":
			k.strategy = d.name(key)
		case "ret":
			p.fails = d.number(key) != 0
		case "repeat", "nb": // the second up to Batsim 2
			p.repeat = float64(d.count(key, 0, mostRepeats))
		case "seq":
			d.each(key, func() { k.steps = append(k.steps, d.name("a step of seq")) })
		default:
			d.skip()
		}
	}
	if lack := p.take(&k); lack != "" {
		d.failf("profile %q needs %s", name, lack)
	}
	return p
}

// take returns what the keys lack, or "".
func (p *profile) take(k *profileKeys) (lack string) {
	const forEach, inAll = "DefinedAmountsUsedForEachValue", "DefinedAmountsSpreadUniformly"
	switch kind := kindOf(k.typeName); kind {
	case unsupported:
		p.unsupportedType = k.typeName
		if k.typeName == "" {
			return "the key type"
		}
	case delay:
		if k.delay == nil {
			return "the key delay"
		}
		p.seconds, p.endsInDelay = max(0, *k.delay), true
	case sequence:
		p.steps = k.steps
		if k.steps == nil {
			return "the key seq, with at least one profile"
		}
	case parallel:
		if !k.cpu.given && !k.com.given || k.cpu.given != k.cpu.isList || k.com.given != k.com.isList {
			return "a list in cpu or com"
		}
		// Its hosts advance together, so the one with most to do sets the time.
		p.flopEach, p.hosts, p.talks = k.cpu.most, k.cpu.count, k.com.most > 0
	case homogeneous, total:
		switch p.talksIfTwo = k.com.most > 0; {
		case !k.cpu.given || k.cpu.isList || k.com.isList:
			return "one number in cpu, and at most one in com"
		case kind == total || k.strategy == inAll:
			p.flopInAll = k.cpu.most
		case k.strategy == "" || k.strategy == forEach:
			p.flopEach = k.cpu.most
		default:
			return "the generation_strategy " + forEach + " or " + inAll
		}
	}
	return ""
}

// resolve returns the profile that a line names. A sequence becomes the sum of its steps. As
// in Batsim, a step that fails ends it.
func (d *document) resolve(name string, line, depth int) (*profile, error) {
	p := d.profiles[name]
	switch {
	case p == nil:
		return nil, d.file.At(line).Locate(input.Unknown("profile", name, slices.Sorted(maps.Keys(d.profiles))))
	case p.steps == nil:
		return p, nil
	case depth == deepest:
		return nil, d.file.At(p.line).Errorf("profile %q contains itself, or sequences are nested more than %d deep", name, deepest)
	}
	sum, repeat := profile{fails: p.fails}, p.repeat
	for _, name := range p.steps {
		step, err := d.resolve(name, p.line, depth+1)
		if err != nil {
			return nil, err
		}
		sum.add(step)
		if step.fails {
			sum.fails, repeat = true, min(repeat, 1)
			break
		}
	}
	sum.seconds, sum.flopEach, sum.flopInAll = sum.seconds*repeat, sum.flopEach*repeat, sum.flopInAll*repeat
	if sum.seconds > largest || sum.flop(1) > largest*largest {
		return nil, d.file.At(p.line).Errorf("profile %q lasts more than %v seconds", name, largest)
	}
	*p = sum
	return p, nil
}

func (p *profile) add(step *profile) {
	p.seconds, p.flopEach, p.flopInAll = p.seconds+step.seconds, p.flopEach+step.flopEach, p.flopInAll+step.flopInAll
	p.endsInDelay, p.talks, p.talksIfTwo = step.endsInDelay, p.talks || step.talks, p.talksIfTwo || step.talksIfTwo
	if p.unsupportedType == "" {
		p.unsupportedType = step.unsupportedType
	}
	if p.hosts == 0 {
		p.hosts = step.hosts
	} else if step.hosts != 0 && step.hosts != p.hosts {
		p.hosts = -1
	}
}
