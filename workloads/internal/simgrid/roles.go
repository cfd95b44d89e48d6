package simgrid

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/entities"
)

// isRole tells Batsim's values of the property role from those that other programs give it.
func isRole(value string) bool {
	return value == "compute_node" || value == "master" || value == "storage"
}

// roleOf falls back on the names that Batsim goes by: the first in all versions, and the
// others up to version 2.
func roleOf(name, stated string) string {
	switch {
	case stated != "":
		return stated
	case name == "master_host":
		return "master"
	case name == "pfs_host" || name == "hpst_host":
		return "storage"
	}
	return "compute_node"
}

// assignRole closes a host to all users, unless it is for computing.
func (r *reader) assignRole(host *entities.Host, stated string) {
	if role := roleOf(host.Name, stated); role != "compute_node" {
		host.Users = []string{}
		r.noteFew(host.Line, fmt.Sprintf("%.60q taken as Batsim's %s host, which runs no tasks", host.Name, role), "another host that runs no tasks")
	}
}

// putComputeHostsFirst lets a platform drop the others without renumbering its endpoints.
func (r *reader) putComputeHostsFirst() error {
	var (
		others    []entities.Host
		endpoints router
		kept      int
	)
	for i := range r.hosts {
		if r.hosts[i].Users != nil {
			others, endpoints = append(others, r.hosts[i]), append(endpoints, r.endpoints[i])
		} else {
			r.hosts[kept], r.endpoints[kept] = r.hosts[i], r.endpoints[i]
			kept++
		}
	}
	if kept == 0 && others != nil {
		return errors.New("it has only Batsim's master and storage hosts, which run no tasks")
	}
	copy(r.hosts[kept:], others)
	copy(r.endpoints[kept:], endpoints)
	return nil
}
