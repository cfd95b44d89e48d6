package brokers

// PlainPlan is Plan with every move left in a line of its own, and put off by itself.
func (c Broadcaster) PlainPlan(p *Problem) (Plan, error) {
	return c.plan(p, func(r *relay) error {
		for r.next.Len() > 0 {
			first := r.next.Pop()
			own := &first.Value.senders
			if free := r.routeFree(r.senders[own.First().Value].move); free > first.Key {
				first.Key = free
				if first.Tie >= notAsked {
					first.Tie, r.asked = r.asked, r.asked+1
				}
				r.next.Push(first)
			} else if err := r.send(own.Pop().Value); err != nil {
				return err
			}
		}
		return nil
	})
}
