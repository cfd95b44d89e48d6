package batch

// A score orders a queue as time passes: the job with the lowest goes first. It must
// not fall as the key grows, nor rise as the wait does.
type score func(key float64, cores int, wait float64) float64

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
	return q.score(j.key, j.cores, q.now-j.readyAt)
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
	return q.descend(q.branchAt(l.root, l.first, size), size, best)
}

// A branch is a treap, which may be empty, with a job that none of its own comes before. So none has waited longer, and
// none can score lower than the least key would after that wait.
type branch struct {
	root, earliest *job
	bound          float64
}

func (q *queue) branchAt(root, earliest *job, size float64) branch {
	if root == nil || !root.link.smallest.under(size) {
		return branch{}
	}
	return branch{root, earliest, q.score(root.link.leastKey, root.cores, q.now-earliest.readyAt)}
}

// descend searches by branch and bound. Among jobs that became ready together the bounds are exact, and it takes O(log n).
func (q *queue) descend(b branch, size float64, best scored) scored {
	if b.root == nil || best.beats(b.bound, b.earliest) {
		return best
	}
	if own := q.scoreOf(b.root); b.root.under(size) && !best.beats(own, b.root) {
		best = scored{b.root, own}
	}
	first, second := q.branchAt(b.root.link.left, b.earliest, size), q.branchAt(b.root.link.right, b.root, size)
	if second.bound < first.bound {
		first, second = second, first
	}
	return q.descend(second, size, q.descend(first, size, best))
}
