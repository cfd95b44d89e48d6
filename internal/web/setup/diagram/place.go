package diagram

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// place spreads a graph's nodes over the unit square: a tree in rings, a complete graph in
// one, and any other so that distances follow hops.
func place(w wiring) []point {
	neighbours := w.neighbours()
	hops, connected := make([][]int, w.nodes), true
	for node := range hops {
		hops[node] = hopsFrom(neighbours, node)
		connected = connected && !slices.Contains(hops[node], -1)
	}
	if connected && len(w.edges) == w.nodes-1 {
		return fitted(rings(neighbours, hops))
	}
	if connected && !slices.ContainsFunc(hops, func(row []int) bool { return slices.Max(row) > 1 }) {
		points := make([]point, w.nodes)
		for node := range points {
			points[node] = onCircle(float64(node)/float64(w.nodes), 1)
		}
		return fitted(points)
	}
	return fitted(levelled(relaxed(hops)))
}

// hopsFrom gives -1 to the nodes that are out of reach.
func hopsFrom(neighbours [][]int, start int) []int {
	hops := slices.Repeat([]int{-1}, len(neighbours))
	hops[start] = 0
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if hops[next] < 0 {
				hops[next], queue = hops[queue[0]]+1, append(queue, next)
			}
		}
	}
	return hops
}

// rings puts a tree's centre in the middle, and gives each leaf the same angle.
func rings(neighbours, hops [][]int) []point {
	depth := slices.MinFunc(hops, func(a, b []int) int { return cmp.Compare(slices.Max(a), slices.Max(b)) })
	turns, leaves := make([]float64, len(depth)), 0.0
	var visit func(node int)
	visit = func(node int) {
		first := leaves
		for _, next := range neighbours[node] {
			if depth[next] > depth[node] {
				visit(next)
			}
		}
		leaves = max(leaves, first+1)
		turns[node] = (first + leaves) / 2
	}
	visit(slices.Index(depth, 0))
	points := make([]point, len(depth))
	for node := range points {
		points[node] = onCircle(turns[node]/leaves, float64(depth[node]))
	}
	return points
}

// onCircle goes clockwise from the top.
func onCircle(turns, radius float64) point {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return point{sin * radius, -cos * radius}
}

// relaxed lowers the stress by moving one pair at a time towards its distance, with ever smaller
// steps (Zheng, Pawar and Goodman, "Graph drawing by stochastic gradient descent").
func relaxed(hops [][]int) []point {
	const rounds, lastStep = 60, 0.02
	random, points := rand.New(rand.NewPCG(1, 1)), make([]point, len(hops))
	var pairs [][2]int
	farthest := 1
	for a := range points {
		points[a], farthest = point{random.Float64(), random.Float64()}, max(farthest, slices.Max(hops[a]))
		for b := range a {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	firstStep := float64(farthest * farthest)
	for round := range rounds {
		step := firstStep * math.Pow(lastStep/firstStep, float64(round)/(rounds-1))
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		for _, pair := range pairs {
			a, b, wanted := &points[pair[0]], &points[pair[1]], float64(hops[pair[0]][pair[1]])
			if wanted < 0 {
				wanted = float64(farthest + 1)
			}
			dx, dy := a.X-b.X, a.Y-b.Y
			distance := max(math.Hypot(dx, dy), 1e-9)
			share := min(1, step/(wanted*wanted)) * (distance - wanted) / distance / 2
			*a, *b = point{a.X - share*dx, a.Y - share*dy}, point{b.X + share*dx, b.Y + share*dy}
		}
	}
	return points
}

// levelled turns the points so that the box around them is smallest, and lies on its long side.
func levelled(points []point) (best []point) {
	least := math.Inf(1)
	for degrees := range 180 {
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		turned := make([]point, len(points))
		for i, p := range points {
			turned[i] = point{p.X*cos - p.Y*sin, p.X*sin + p.Y*cos}
		}
		if _, size := bounds(turned); size.X+1.1*size.Y < least {
			best, least = turned, size.X+1.1*size.Y
		}
	}
	return best
}

func bounds(points []point) (corner, size point) {
	corner, far := points[0], points[0]
	for _, p := range points {
		corner, far = point{min(corner.X, p.X), min(corner.Y, p.Y)}, point{max(far.X, p.X), max(far.Y, p.Y)}
	}
	return corner, point{far.X - corner.X, far.Y - corner.Y}
}

// fitted scales the points into the unit square, at its top and centred across.
func fitted(points []point) []point {
	corner, size := bounds(points)
	side := max(size.X, size.Y, 1e-9)
	for i, p := range points {
		points[i] = point{0.5 + (p.X-corner.X-size.X/2)/side, (p.Y - corner.Y) / side}
	}
	return points
}
