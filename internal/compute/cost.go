package compute

// A coreBill is what one core of work has run up on a host.
type coreBill struct{ cost, asOf, perSecond float64 }

func (b *coreBill) at(now float64) float64 { return b.cost + float64(b.perSecond*(now-b.asOf)) }

func (b *coreBill) set(now, perSecond float64) { *b = coreBill{b.at(now), now, perSecond} }

// CoreCost returns what work on a host would have paid by now for each core that it asks for, had it
// been there all along. It pays for its share of the busy cores; in a VM, of those of the VM's host.
func (m *Machines) CoreCost(host int) float64 {
	if bill := m.hosts[host].bill; bill != nil {
		return bill.at(m.kernel.Now())
	}
	return 0
}

func (h *host) pricePerSecond() float64 {
	if h.Price == nil {
		return 0
	}
	return *h.Price / 3600
}
