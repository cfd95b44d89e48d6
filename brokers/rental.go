package brokers

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// Rental returns the terms of a host that is a rented VM, if it is one. Its Price is the present one, and later ones are not shown.
//
// Such a host is off until it is rented: by [View.Switch], until it is switched off, or by
// giving it a task, until it has none at the end of a billing period. A plan rents it just in
// time for its first step there. Its boot time is that of leaving [power.Off].
func (h Host) Rental() (terms entities.Rental, rented bool) {
	if h.h.Rental == nil {
		return terms, false
	}
	return h.h.Rental.At(h.run.Now()), true
}

// Spot reports whether the host is a rented VM that its provider may revoke. That is a failure of the host.
func (h Host) Spot() bool { return h.h.Rental != nil && h.h.State != nil }

// Revocation returns when a spot VM will be revoked, once notice of that has been given. A notice counts for [View.HostsChanged].
func (h Host) Revocation() (at float64, noticed bool) { return h.h.Revocation(h.run.Now()) }

// Lease returns when a rented host was asked for, and until when it is paid, unless it is off.
func (h Host) Lease() (span Span, leased bool) {
	if span.Start, leased = h.h.Lease(); !leased {
		return Span{}, false
	}
	return Span{span.Start, h.h.PaidUntil(h.run.Now())}, true
}

// HoldsOutputs reports whether a rented host has outputs that are still to leave it. Its lease does not end before they have.
func (h Host) HoldsOutputs() bool { return h.h.HoldsOutputs() }

// Withhold has a host count as down for tasks, or with false no longer, so that a broker
// that scales a platform can hide part of it from the one that places tasks. Giving the host a
// task ends that. What a site's own broker withholds still counts as up in its [Local].
func (v *View) Withhold(host Host, withheld bool) {
	if accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.Withhold, Host: host.Index(), Undo: !withheld})
	}
}

// Failed reports whether the host is down for a failure, not just withheld.
func (h Host) Failed() bool { return h.h.Mode() == power.Failed }
