package resource

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Count is so many units of a countable resource, such as GPUs. Below 1 it is a share of one unit.
type Count struct {
	Name   string
	Amount float64
}

// Counts are what a host has, or a task or VM asks for, each resource once. They never change.
type Counts []Count

const (
	mostUnits  = 1_000_000
	leastShare = 1e-6
)

var resourceName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// CheckName reports why a name cannot be that of a resource, which is part of a column's.
func CheckName(name string) error {
	switch {
	case !resourceName.MatchString(name):
		return fmt.Errorf("resource %q needs a name of small letters, digits and underscores, as in gpu", name)
	case name == "cores" || name == "memory":
		return fmt.Errorf("%s is a key of its own, and does not go under resources", name)
	case name == "store":
		return fmt.Errorf("no resource can be called %s, as the column store_utilization is taken", name)
	}
	return nil
}

// Check reports what is wrong with the counts. Only a task may have shares.
func (c Counts) Check(mayShare bool) error {
	for i, count := range c {
		name, amount := count.Name, count.Amount
		switch err := CheckName(name); {
		case err != nil:
			return err
		case c[:i].Of(name) > 0:
			return fmt.Errorf("resources names %s twice", name)
		case !(amount >= leastShare && amount <= mostUnits):
			return fmt.Errorf("its %s must be from %f to %d, not %v", name, leastShare, mostUnits, amount)
		case amount != math.Floor(amount) && !mayShare:
			return fmt.Errorf("its %s must be a whole number, not %v; only a task can have a share of a unit", name, amount)
		case amount != math.Floor(amount) && amount > 1:
			return fmt.Errorf("it asks for %v %s, but an amount is either whole units or a share of one; give %v or %v", amount, name, math.Floor(amount), math.Ceil(amount))
		}
	}
	return nil
}

func (c Counts) index(name string) int {
	return slices.IndexFunc(c, func(count Count) bool { return count.Name == name })
}

// Of returns the amount of a resource, or 0.
func (c Counts) Of(name string) float64 {
	if i := c.index(name); i >= 0 {
		return c[i].Amount
	}
	return 0
}

// Covers reports whether an idle host with these counts has all that is needed.
func (c Counts) Covers(need Counts) bool {
	for _, count := range need {
		if count.Amount > c.Of(count.Name) {
			return false
		}
	}
	return true
}

// anyShare reports whether some amount is a share of a unit.
func (c Counts) anyShare() bool { return slices.ContainsFunc(c, Count.isShare) }

// Plus returns the sums with other counts, or with the sign -1 the differences. They may be any amounts.
func (c Counts) Plus(other Counts, sign int) Counts {
	if len(other) == 0 {
		return c
	}
	sums := slices.Clone(c)
	for _, count := range other {
		if sums.index(count.Name) < 0 {
			sums = append(sums, Count{Name: count.Name})
		}
		sum := &sums[sums.index(count.Name)].Amount
		if *sum += float64(float64(sign) * count.Amount); *sum < leastShare/2 {
			*sum = 0 // not some residue of rounding
		}
	}
	return sums
}

// Beyond returns the whole units that could hold what these sums have more than others.
func (c Counts) Beyond(other Counts) (units Counts) {
	for _, count := range c {
		if more := math.Ceil(count.Amount - other.Of(count.Name) - leastShare/2); more > 0 {
			units = append(units, Count{count.Name, more})
		}
	}
	return units
}

// String returns the counts as a cell of a table, such as "gpu:0.5 licence:2".
func (c Counts) String() string {
	words := make([]string, len(c))
	for i, count := range c {
		words[i] = count.Name + ":" + strconv.FormatFloat(count.Amount, 'f', -1, 64)
	}
	return strings.Join(words, " ")
}

func (c Count) isShare() bool { return c.Amount < 1 }

// unitParts make one unit. Shares are summed in parts, so that sums are exact.
const unitParts = 1_000_000_000_000

// parts rounds down, so that six sixths fit one unit. The 0.01 keeps a share that lies a hair below its decimal value from
// losing a part.
func (c Count) parts() int64 { return int64(float64(c.Amount*unitParts) + 0.01) }
