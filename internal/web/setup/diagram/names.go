package diagram

import (
	"cmp"
	"math"
	"slices"
)

// awayFrom returns the direction that a node's links leave free.
func awayFrom(neighbours []int, node int, points []point) (away point) {
	for _, other := range neighbours {
		away = point{away.X + points[node].X - points[other].X, away.Y + points[node].Y - points[other].Y}
	}
	return away
}

// labelBeside puts a name on the side of a node that is nearest to a direction, and on which nothing is in its
// way. If there is none, it leaves the name to the node's tip. It returns the room that is then taken.
func (d *Diagram) labelBeside(name string, at, direction point, taken []box) []box {
	const gap, height = 8, lineHeight - 3
	sides, length := []point{{0, -1}, {0, 1}, {1, 0}, {-1, 0}}, textWidth(name)
	slices.SortStableFunc(sides, func(a, b point) int {
		return cmp.Compare(b.X*direction.X+b.Y*direction.Y, a.X*direction.X+a.Y*direction.Y)
	})
	for _, side := range sides {
		room := box{point: point{at.X + side.X*(gap+2+length/2), at.Y + side.Y*(gap+height/2)}, Width: length, Height: height}
		if length/2 <= room.X && room.X <= width-length/2 && !slices.ContainsFunc(taken, room.overlaps) {
			d.Labels = append(d.Labels, label{point: point{room.X - side.X*length/2, room.Y}, Text: name, Align: 0.5 - side.X/2})
			return append(taken, room)
		}
	}
	return taken
}

func (b box) overlaps(other box) bool {
	return math.Abs(b.X-other.X) < (b.Width+other.Width)/2 && math.Abs(b.Y-other.Y) < (b.Height+other.Height)/2
}
