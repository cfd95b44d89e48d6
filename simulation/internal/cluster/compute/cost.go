package compute

// A coreBill is what one core of work has run up on a host.
type coreBill struct{ cost, asOf, perSecond float64 }

func (b *coreBill) at(now float64) float64 { return b.cost + float64(b.perSecond*(now-b.asOf)) }

func (b *coreBill) set(now, perSecond float64) { *b = coreBill{b.at(now), now, perSecond} }

// costOf returns what work that asks for so many cores would have paid by now, had it been on the host all
// along. It pays for its share of the busy cores; in a VM, of those of the VM's host.
func (h *host) costOf(cores int, now float64) float64 {
	if h.bill == nil {
		return 0
	}
	return float64(float64(cores) * h.bill.at(now))
}

func (h *host) pricePerSecond() float64 {
	if h.Price == nil {
		return 0
	}
	return *h.Price / 3600
}
