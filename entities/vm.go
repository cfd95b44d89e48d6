package entities

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/internal/input"
)

// A VM is a virtual machine, which a broker places on a host. It has either a demand
// curve, or tasks: to a task broker it is then a host of its own name.
type VM struct {
	Name     string
	Cores    int
	Speed    float64 // the most of each core; 0 is whatever its host has
	Memory   float64
	Submit   float64
	Boot     float64 // from when its host is on until it runs
	Lifetime float64 // how long it runs; 0 is to the end of the run, for one with tasks
	Demand   *Demand // or nil, if it has tasks

	DirtyRate float64 // bytes of memory that it changes each second
	Host      string  // on which it must first run, if any
	Site      string  // the only one that may carry it, if any
	Needs     []string
	Resources Resources // whole units, which it takes from its host and has for its tasks

	// If it has tasks.
	Sharing     Sharing
	Tags        []string
	IdleTimeout *float64 // it ends once it has run a task, and then had none for so long; nil is never

	Line int // in the file that describes it, for messages
}

// A Demand is the share of its cores × speed that a VM wants, over the time that it has
// run. It is linear between samples, and stays at the last.
type Demand struct{ Times, Shares []float64 }

// At returns the share at an age.
func (d *Demand) At(age float64) float64 {
	next := sort.SearchFloat64s(d.Times, age)
	switch {
	case next == len(d.Times):
		return d.Shares[next-1]
	case next == 0 || d.Times[next] == age:
		return d.Shares[next]
	}
	along := (age - d.Times[next-1]) / (d.Times[next] - d.Times[next-1])
	return d.Shares[next-1] + float64((d.Shares[next]-d.Shares[next-1])*along)
}

func (d *Demand) check() error {
	if len(d.Times) == 0 || len(d.Times) != len(d.Shares) || d.Times[0] != 0 {
		return errors.New("its demand needs a share for time 0")
	}
	for i, time := range d.Times {
		if !(d.Shares[i] >= 0 && d.Shares[i] <= 1) {
			return fmt.Errorf("its demand at time %v is %v, which is no share from 0 to 1", time, d.Shares[i])
		} else if i > 0 && !(time > d.Times[i-1] && isAmount(time)) {
			return fmt.Errorf("the times of its demand must rise, but %v follows %v", time, d.Times[i-1])
		}
	}
	return nil
}

// Check reports what is wrong with the VM.
func (v *VM) Check() error {
	var err error
	switch {
	case v.Name == "":
		err = errors.New("it needs a name")
	case v.Cores < 1 || v.Cores > maxCoresOfHost:
		err = fmt.Errorf("cores must be from 1 to %d, not %d", maxCoresOfHost, v.Cores)
	case slices.ContainsFunc([]float64{v.Speed, v.Memory, v.Submit, v.Boot, v.Lifetime, v.DirtyRate}, func(x float64) bool { return !isAmount(x) }):
		err = errors.New("its figures must be finite and not negative")
	case v.IdleTimeout != nil && !isAmount(*v.IdleTimeout):
		err = notAmount("idle_timeout", *v.IdleTimeout)
	case v.IdleTimeout != nil && v.Demand != nil:
		err = errors.New("with a demand it has no tasks, so idle_timeout does not apply")
	case v.Demand != nil && v.Speed == 0:
		err = errors.New("with a demand it needs a speed, of which the demand is a share")
	case v.Demand != nil && v.Lifetime == 0:
		err = errors.New("with a demand it needs a lifetime")
	case v.Demand != nil:
		err = v.Demand.check()
	}
	if err == nil {
		err = v.Resources.Check(false)
	}
	if err != nil {
		return input.Position{Line: v.Line}.Errorf("VM %q: %w", v.Name, err)
	}
	return nil
}

// Hosting is the rules by which a platform's hosts carry VMs.
type Hosting struct {
	OvercommitMemory bool
	// MigrationOverhead is the share of its speed that a VM loses while it migrates.
	MigrationOverhead float64
	// Memory that is changed meanwhile is sent again, until the rest would take no longer
	// than MigrationDowntime, or no longer shrinks, or there have been so many MigrationRounds.
	// The VM stops for that rest.
	MigrationDowntime float64
	MigrationRounds   int
}
