package entities

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/power"
)

// Hosting returns the rules by which the hosts carry VMs.
func (p *Platform) Hosting() Hosting { return p.hosting }

// WithHosting returns a copy with those rules.
func (p *Platform) WithHosting(rules Hosting) *Platform {
	changed := *p
	changed.hosting = rules
	return &changed
}

// WithVMs returns the platform on which a workload with VMs runs. Its hosts, unless rented,
// carry VMs and no tasks, and can be switched off, by default at once and to 0 W. After
// them comes a host for each VM that has tasks.
func (p *Platform) WithVMs(vms []VM) (*Platform, error) {
	hosts, fastest, instantly := slices.Clone(p.hosts), 0.0, new(power.Rest)
	for i := range hosts {
		h := &hosts[i]
		if h.CarriesVMs = h.Rental == nil; !h.CarriesVMs {
			continue
		}
		if h.Scaling.Governor == power.Sampling && len(h.PStates) > 1 || h.Scaling.Latency > 0 || h.BackgroundLoad != nil {
			return nil, input.Position{}.Errorf("host %q carries VMs, so it cannot have the ondemand or conservative governor, switch_latency or background_load", h.Name)
		}
		fastest = max(fastest, h.Speed)
		if h.Off == nil && h.Sleep == nil {
			h.Off = instantly
		}
	}
	if fastest == 0 {
		return nil, input.Position{}.Locate(errors.New("the workload has VMs, but the platform has only rented hosts, which carry none"))
	}
	names := make(map[string]bool, len(vms))
	for i := range vms {
		v := &vms[i]
		if err := v.Check(); err != nil {
			return nil, err
		} else if err = p.checkNames(v, names); err != nil {
			return nil, input.Position{Line: v.Line}.Errorf("VM %q: %w", v.Name, err)
		}
		if v.Demand == nil {
			guest := Host{Name: v.Name, Site: v.Site, Cores: v.Cores, Speed: fastest, Memory: v.Memory, Resources: v.Resources, Tags: v.Tags, Sharing: v.Sharing, VM: v, Line: v.Line}
			if v.Speed > 0 {
				guest.Speed = v.Speed
			}
			hosts = append(hosts, guest)
		}
	}
	// Where a VM is in the network changes, and each run looks that up. This is only for means.
	topology := p.topology.WithAliases(len(p.hosts), len(hosts)-len(p.hosts))
	withVMs, err := newPlatform(hosts, topology, p.stores)
	if err != nil {
		return nil, err
	}
	withVMs.hosting = p.hosting
	withVMs.slurm = p.slurmForVMs()
	return withVMs, nil
}

func (p *Platform) checkNames(v *VM, taken map[string]bool) (err error) {
	if _, isHost := p.byName[v.Name]; isHost || taken[v.Name] {
		return fmt.Errorf("a host, a store or another VM has that name")
	}
	taken[v.Name] = true
	if v.Host != "" {
		_, err = p.Find(v.Host)
	}
	if err == nil && v.Site != "" {
		_, err = p.FindSite(v.Site)
	}
	return err
}
