package scenario

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
)

// vmKeys go with a workload from anywhere.
type vmKeys struct {
	VMs      *config.Node `key:"vms" doc:"virtual machines: a list, or a name or file that has some"`
	WhenFull string       `default:"wait" choices:"wait,reject" doc:"what becomes of a VM that the broker finds no room for"`
}

type listedVMs struct {
	VMs []keys.VM `key:"vms"`
}

// resolveWork completes a setup with its workload, and fits its platform to the VMs in that.
func (r *Resolver) resolveWork(s *Setup, node *config.Node, generate bool) (err error) {
	var k vmKeys
	if err = r.vmKeys.Decode(only(node, r.vmKeys.Keys()), &k); err != nil {
		return err
	}
	node = node.Without(r.vmKeys.Keys()...)
	var vms []entities.VM
	if k.VMs != nil { // first, as tasks may be generated for them
		if vms, err = r.resolveVMs(k.VMs, s); err == nil {
			err = s.carry(vms, k.VMs.At)
		}
	}
	if err != nil {
		return err
	}
	if k.VMs != nil && len(node.Entries) == 0 {
		s.Workload = entities.NewWorkload(nil, nil)
	} else if s.Workload, err = r.resolveWorkload(node, s.Platform, s.key, generate); err != nil {
		return err
	}
	switch own := s.Workload.VMs; {
	case own != nil && vms != nil:
		return k.VMs.At.Errorf("the workload has VMs of its own, so vms does not apply")
	case own != nil:
		vms = slices.Clone(own)
		err = s.carry(vms, input.Position{File: s.Workload.File})
	case vms == nil:
		return nil
	}
	s.Workload = new(*s.Workload) // other runs may share it
	s.Workload.VMs, s.Workload.RejectVMs, s.Workload.Traits = vms, k.WhenFull == "reject", s.Workload.Traits|entities.VMs
	return err
}

func (s *Setup) carry(vms []entities.VM, at input.Position) (err error) {
	slices.SortStableFunc(vms, func(a, b entities.VM) int { return cmp.Compare(a.Submit, b.Submit) })
	s.Platform, err = s.Platform.WithVMs(vms)
	return at.Locate(err)
}

func (r *Resolver) resolveVMs(node *config.Node, s *Setup) (vms []entities.VM, err error) {
	if node.Kind != config.List {
		if node, err = config.Expand(node); err != nil {
			return nil, err
		}
		source, err := r.resolveWorkload(node, s.Platform, s.key.Named("vms"), true)
		if err != nil {
			return nil, err
		} else if source.VMs == nil || source.Tasks > 0 {
			return nil, node.At.Errorf("vms must name something that has VMs, and no tasks")
		}
		return slices.Clone(source.VMs), nil
	}
	var listed listedVMs
	if err = r.listedVMs.Decode((&config.Node{At: node.At, Kind: config.Map}).With("vms", node), &listed); err != nil {
		return nil, err
	} else if len(listed.VMs) == 0 {
		return nil, node.At.Errorf("vms lists none")
	} else if err = keys.Each(listed.VMs, new(keys.Tally).VM); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	all := keys.VMs{Files: r.namedFiles()}
	if err = keys.Each(listed.VMs, all.Add); err == nil {
		all.WarnOfUnread()
	}
	return all.List, err
}

// only returns a map with just the given keys.
func only(node *config.Node, keys []string) *config.Node {
	kept := *node
	kept.Entries = slices.DeleteFunc(slices.Clone(node.Entries), func(e config.Entry) bool { return !slices.Contains(keys, e.Key) })
	return &kept
}
