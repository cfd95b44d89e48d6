package verify

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// A unit is one of a host's countable resources, such as its second GPU.
type unit struct {
	host     *host
	resource string
	number   int
}

// A unitUse is an attempt's share of a unit, which may be all of it.
type unitUse struct {
	by    *attempt
	share float64
}

// amountOf returns how much of a resource is in a list.
func amountOf(resources entities.Resources, name string) (amount float64) {
	for _, r := range resources {
		if r.Name == name {
			amount += r.Amount
		}
	}
	return amount
}

// lacksOf names the first of some needs of which the host has too little, or returns "".
func (h *host) lacksOf(needs entities.Resources) string {
	for _, need := range needs {
		if need.Amount > amountOf(h.Resources, need.Name) {
			return "enough " + need.Name
		}
	}
	return ""
}

// checkResources checks that each attempt held units for just what its task asks for, and that no unit was ever given out more than once over.
func (a *audit) checkResources() {
	var units []unit // in order of first use
	uses := map[unit][]unitUse{}
	for _, at := range a.attempts {
		a.readUnits(at, func(u unit, share float64) {
			if uses[u] == nil {
				units = append(units, u)
			}
			uses[u] = append(uses[u], unitUse{at, share})
		})
	}
	for _, u := range units {
		a.checkUnit(u, uses[u])
	}
	for i := range a.hosts {
		a.checkVMUnits(&a.hosts[i])
	}
}

func (a *audit) readUnits(at *attempt, use func(u unit, share float64)) {
	var needs entities.Resources
	priority := 0.0
	if terms := at.task.Terms; terms != nil {
		needs, priority = terms.Resources, terms.Priority
	}
	if got := at.row.Priority; got == nil && priority != 0 || got != nil && *got != priority {
		a.report(Accounting, "%v has the priority %s, but its task has %v", at, figure(got), priority)
	}
	asked, cell := cellsByName(orEmpty(at.row.Resources)), orEmpty(at.row.ResourceUnits)
	if len(asked) != len(needs) || slices.ContainsFunc(needs, func(need entities.Resource) bool {
		amount, err := strconv.ParseFloat(asked[need.Name], 64)
		return err != nil || amount != need.Amount
	}) {
		a.report(Resources, "%v has the resources %q, but its task asks for %q", at, orEmpty(at.row.Resources), needs)
	}
	if cell == "" && (len(needs) == 0 || at.start == at.finish) { // one that takes no time need hold none
		return
	}
	byHost := strings.Split(cell, ";")
	if len(byHost) != len(at.shares) {
		a.report(Resources, "%v has resource_units %q, which is not one list for each of its %d hosts", at, cell, len(at.shares))
		return
	}
	for i, s := range at.shares {
		held := cellsByName(byHost[i])
		if len(held) > len(needs) {
			a.report(Resources, "%v has resource_units %q, but asks only for %q", at, cell, needs)
		}
		for _, need := range needs {
			numbers, ok := unitNumbers(held[need.Name], int(amountOf(s.host.Resources, need.Name)))
			if !ok || len(numbers) != max(1, int(need.Amount)) {
				a.report(Resources, "%v asks for %v %s on host %q, but its resource_units %q do not name so many of that host's units", at, need.Amount, need.Name, s.host.Name, cell)
				continue
			}
			for _, number := range numbers {
				use(unit{s.host, need.Name, number}, min(1, need.Amount))
			}
		}
	}
}

// cellsByName takes a text such as "gpu:0 licence:1-2" apart.
func cellsByName(text string) (cells map[string]string) {
	for word := range strings.FieldsSeq(text) {
		if cells == nil {
			cells = map[string]string{}
		}
		name, value, _ := strings.Cut(word, ":")
		cells[name] = value
	}
	return cells
}

// unitNumbers reads a text such as "0-3,8", and reports whether it names distinct units out of so many.
func unitNumbers(text string, units int) (numbers []int, ok bool) {
	ranges, ok := parseCores(strings.ReplaceAll(text, ",", " "))
	for _, r := range ranges {
		if r.end > units {
			return nil, false
		}
		for number := r.first; number < r.end; number++ {
			numbers = append(numbers, number)
		}
	}
	return numbers, ok
}

// checkUnit reports the first time that the shares of a unit are more than all of it.
func (a *audit) checkUnit(u unit, uses []unitUse) {
	slices.SortStableFunc(uses, func(x, y unitUse) int { return cmp.Compare(x.by.start, y.by.start) })
	var open []unitUse
	for _, use := range uses {
		if use.by.start == use.by.finish {
			continue
		}
		open = append(slices.DeleteFunc(open, func(other unitUse) bool { return other.by.finish <= use.by.start }), use)
		sum := 0.0
		for _, other := range open {
			sum += other.share
		}
		if exceeds(sum, 1, 0) {
			a.report(Resources, "unit %d of %s on host %q is held %v times over once %v starts at %v, beside %v", u.number, u.resource, u.host.Name, sum, use.by, use.by.start, open[0].by)
			return
		}
	}
}

// checkVMUnits reports the first time that a host's VMs hold more of a resource than it has.
func (a *audit) checkVMUnits(h *host) {
	for _, has := range h.Resources {
		held := h.sumOverVMs(func(v *vm) float64 { return amountOf(v.Resources, has.Name) })
		if i := slices.IndexFunc(held, func(s step) bool { return s.level > has.Amount }); i >= 0 {
			a.report(Resources, "host %q has %v %s, but at %v its VMs hold %v, with those that boot or migrate there", h.Name, has.Amount, has.Name, held[i].from, held[i].level)
		}
	}
}

// checkUtilizations works each resource's column of the runs row out again, unless a user's metric has taken its name.
func (a *audit) checkUtilizations(figures map[string]float64, isUsers func(column string) bool) {
	units := map[string]float64{}
	for i := range a.hosts {
		for _, has := range a.hosts[i].Resources {
			if a.hosts[i].VM == nil { // a VM's are its host's
				units[has.Name] += has.Amount
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		held := 0.0
		for _, at := range a.attempts {
			held += float64(amountOf(at.task.TermsOrNone().Resources, name) * float64(len(at.shares)) * (at.finish - at.start))
		}
		var got, want *float64
		column := name + "_utilization"
		if x, applies := figures[column]; applies {
			got = &x
		}
		if a.end > a.begin {
			want = new(held / (units[name] * (a.end - a.begin)))
		}
		if !isUsers(column) {
			a.compare(column, got, want)
		}
	}
	for i := range a.stores {
		if s, column := &a.stores[i], a.stores[i].Column+"_utilization"; s.Column != "" && !isUsers(column) {
			got, applies := figures[column]
			a.compare(column, onlyIf(applies, got), onlyIf(a.end > a.begin, s.busyTime()/(a.end-a.begin)))
		}
	}
}
