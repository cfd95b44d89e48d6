package batch

// A line is the queued jobs of one kind and account, in order. It is a treap in which each
// job knows the smallest below it, so that it finds the next job under a size in O(log n).
type line struct {
	lineKey
	root  *job
	first *job

	// While backfilling.
	next   *job
	beyond float64 // no job of this size fits
}

type lineKey struct {
	kind
	user account
}

// A link is a job's place in its line.
type link struct {
	line        *line
	left, right *job
	smallest    *job
	leader      *job // of its treap by score, or nil if that is not known
	leadsUntil  float64
}

// weight scatters the jobs over the levels of a treap.
func (j *job) weight() uint64 {
	const odd = 0x9e3779b97f4a7c15
	x := uint64(j.serial) * odd
	return (x ^ x>>32) * odd
}

func (j *job) mended() *job {
	j.link.smallest, j.link.leader = j, nil
	for _, child := range [...]*job{j.link.left, j.link.right} {
		if child != nil && child.link.smallest.size < j.link.smallest.size {
			j.link.smallest = child.link.smallest
		}
	}
	return j
}

func (l *line) add(j *job) {
	j.link = link{line: l, smallest: j}
	before, after := parted(l.root, j)
	l.root = joined(joined(before, j), after)
	if before == nil {
		l.first = j
	}
}

func (l *line) remove(j *job) {
	l.root, j.link = without(l.root, j), (link{})
	if l.first == j {
		for l.first = l.root; l.first != nil && l.first.link.left != nil; {
			l.first = l.first.link.left
		}
	}
}

// parted returns the treaps of the jobs before and after one that is not among them.
func parted(root, at *job) (before, after *job) {
	switch {
	case root == nil:
		return nil, nil
	case inOrder(root, at) < 0:
		root.link.right, after = parted(root.link.right, at)
		return root.mended(), after
	default:
		before, root.link.left = parted(root.link.left, at)
		return before, root.mended()
	}
}

func joined(before, after *job) *job {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.weight() > after.weight():
		before.link.right = joined(before.link.right, after)
		return before.mended()
	default:
		after.link.left = joined(before, after.link.left)
		return after.mended()
	}
}

func without(root, j *job) *job {
	switch {
	case root == j:
		return joined(j.link.left, j.link.right)
	case inOrder(j, root) < 0:
		root.link.left = without(root.link.left, j)
	default:
		root.link.right = without(root.link.right, j)
	}
	return root.mended()
}

// firstAfter returns the first job of a treap that comes after the given one and is under a
// size, or nil. Every job is under never.
func firstAfter(root, after *job, size float64) *job {
	if root == nil || !root.link.smallest.under(size) {
		return nil
	}
	if inOrder(root, after) > 0 {
		if found := firstAfter(root.link.left, after, size); found != nil {
			return found
		} else if root.under(size) {
			return root
		}
	}
	return firstAfter(root.link.right, after, size)
}

func (j *job) under(size float64) bool { return j.size < size || size == never }

// last returns the last job of a line that is not empty.
func (l *line) last() *job {
	j := l.root
	for j.link.right != nil {
		j = j.link.right
	}
	return j
}
