package scenario

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/workloads"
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
	if node, err = r.opened(node); err != nil {
		return err
	}
	var k vmKeys
	if err = vmSchema().Decode(only(node, vmSchema().Keys()), &k); err != nil {
		return err
	}
	node, shape, err := r.splitShape(node.Without(vmSchema().Keys()...))
	if err != nil {
		return err
	}
	bare := s.Platform
	if err = r.resolveJobsAndVMs(s, node, k, shape.JobTerms, generate); err != nil {
		return err
	}
	if isMix(node) { // its entries have them
		shape.JobTerms = workloads.JobTerms{}
	}
	if s.Workload, err = r.shaped(s.Workload, shape, s.Platform, generate); err != nil || shape.OfferedLoad == 0 || s.Workload.VMs == nil {
		return err
	}
	s.Platform = bare // the VMs may have other times now
	return s.carry(s.Workload.VMs, shape.At)
}

func (r *Resolver) resolveJobsAndVMs(s *Setup, node *config.Node, k vmKeys, ofEntries workloads.JobTerms, generate bool) (err error) {
	var vms []entities.VM
	if k.VMs != nil { // first, as tasks may be generated for them
		if vms, err = r.resolveVMs(k.VMs, s); err == nil {
			err = s.carry(vms, k.VMs.At)
		}
	}
	if err != nil {
		return err
	}
	switch {
	case k.VMs != nil && len(node.Entries) == 0:
		s.Workload = entities.NewWorkload(nil, nil)
	case isMix(node):
		s.Workload, err = r.resolveMix(node, ofEntries, s.Platform, s.key, generate)
	default:
		s.Workload, err = r.resolveWorkload(node, s.Platform, s.key, generate)
	}
	if err != nil {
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
		} else if keys := only(node, shapeKeys().Keys()).Entries; len(keys) > 0 && !r.hasParameter(node, keys[0].Key) {
			return nil, keys[0].At.Errorf("%s is a key of the workload; give it beside vms", keys[0].Key)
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
	if err = listedVMsSchema().Decode((&config.Node{At: node.At, Kind: config.Map}).With("vms", node), &listed); err != nil {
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
