package batch

// A score orders a queue: the job with the lowest goes first. Among jobs of equal cores it goes by falling wait over key,
// if it ages, and otherwise by rising key.
type score struct {
	of   func(key float64, cores int, wait float64) float64
	ages bool
}

// scored is a job, which may be nil, with its present score.
type scored struct {
	*job
	score float64
}

// beats reports whether s goes before all jobs that have no lower score and are no earlier than the given ones.
func (s scored) beats(score float64, j *job) bool {
	return s.job != nil && (s.score < score || s.score == score && inOrder(s.job, j) <= 0)
}

func (q *queue) scoreOf(j *job) float64 {
	if q.score == nil {
		return j.rank
	}
	return q.score.of(j.key, j.cores, q.now-j.readyAt)
}

// passesByScore reports whether backfilling takes jobs by their scores, and not as their lines have them.
func (q *queue) passesByScore() bool { return q.score != nil && q.rule != earlyPass }

// lowest returns the job with the lowest score, or nil.
func (q *queue) lowest() *job {
	var best scored
	for _, l := range q.lines {
		best = q.lowestIn(l, never, best)
	}
	return best.job
}

// lowestIn returns the job of a line that has the lowest score of those under a size, unless the best so far beats it.
func (q *queue) lowestIn(l *line, size float64, best scored) scored {
	return q.descend(l.root, size, best)
}

// descend searches a treap by branch and bound. Without a limit on the size, the first bound is the answer.
func (q *queue) descend(root *job, size float64, best scored) scored {
	if root == nil || !root.link.smallest.under(size) {
		return best
	}
	leader := q.leaderOf(root)
	if best.beats(leader.score, leader.job) {
		return best
	} else if leader.under(size) {
		return leader
	}
	if own := q.scoreOf(root); root.under(size) && !best.beats(own, root) {
		best = scored{root, own}
	}
	return q.descend(root.link.right, size, q.descend(root.link.left, size, best))
}

// leaderOf returns the first job of a treap by score. The treap is a kinetic tournament: each job remembers the leader
// below it, and until when that is sure to lead. So a turn looks only where jobs have come, left or overtaken others.
func (q *queue) leaderOf(root *job) scored {
	l := &root.link
	if l.leader != nil && q.now <= l.leadsUntil {
		return scored{l.leader, q.scoreOf(l.leader)}
	}
	best, until := scored{root, q.scoreOf(root)}, never
	rivals := make([]*job, 0, 2)
	for _, child := range [...]*job{l.left, l.right} {
		if child == nil {
			continue
		}
		rival := q.leaderOf(child)
		until = min(until, child.link.leadsUntil)
		if rival.beats(best.score, best.job) {
			best, rival = rival, best
		}
		rivals = append(rivals, rival.job)
	}
	for _, rival := range rivals {
		until = min(until, q.staysAhead(best.job, rival))
	}
	l.leader, l.leadsUntil = best.job, until
	return best
}

// staysAhead returns a time until which a job is sure to go before another of its line, as it does now.
func (q *queue) staysAhead(a, b *job) float64 {
	if !q.score.ages || a.key == 0 || a.key <= b.key && a.readyAt <= b.readyAt && inOrder(a, b) < 0 {
		return never
	}
	// Wait over key is linear in time, so a lead that is clear of rounding now and at a later time is so in between.
	const margin = 1 + 1e-9
	isClear := func(t float64) bool { return (t-a.readyAt)*b.key > (t-b.readyAt)*a.key*margin }
	if !isClear(q.now) {
		return q.now
	} else if b.key > a.key*margin {
		return never
	}
	behind := a.key * margin * margin
	if meet := b.readyAt + (b.readyAt-a.readyAt)*b.key/(behind-b.key); isClear(meet) {
		return max(q.now, meet)
	}
	return q.now
}
