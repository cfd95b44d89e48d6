package state

import "slices"

// settleRoutes is for a new task. Each VM that could lead it keeps, from now on, to the hosts that have the task's routes.
// One that cannot lacks the route for good. So no task finds that its VM has come to be out of reach.
func (r *Run) settleRoutes(t *Task) {
	for _, g := range t.limits.gaps {
		for i := range r.cloud.vms {
			if vm := &r.cloud.vms[i]; !g.settled[i] && vm.guest != Nowhere && r.LeadObstacle(t, vm.guest) == "" {
				g.settled[i], g.lacks[vm.guest] = true, !r.keepClearOf(vm, g)
			}
		}
	}
}

// keepClearOf keeps a VM off the hosts that lack a way, and reports whether it can: it is on none yet, and another suits it.
func (r *Run) keepClearOf(vm *VM, g *gap) bool {
	guest := &r.hosts[vm.guest]
	isLocated := vm.host != Nowhere || vm.ran
	if isLocated && g.lacks[guest.node] || vm.target != Nowhere && g.lacks[vm.target] {
		return false
	}
	first := slices.IndexFunc(r.cloud.carriers, func(host int) bool { return !g.lacks[host] && r.CarryObstacle(vm, host) == "" })
	if first < 0 {
		return false
	}
	vm.avoids = append(vm.avoids, g)
	if g.lacks[guest.node] { // its transfers need a route before it is placed
		guest.node = r.cloud.carriers[first]
	}
	return true
}

// reachesFrom reports whether a host has the routes that the VM's tasks need.
func (vm *VM) reachesFrom(host int) bool {
	return !slices.ContainsFunc(vm.avoids, func(g *gap) bool { return g.lacks[host] })
}
