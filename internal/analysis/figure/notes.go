package figure

import "gonum.org/v1/plot/vg"

const noteGap vg.Length = 6

// measureNotes returns the room that the table beside the data takes.
func (p *panel) measureNotes(c Canvas) (width vg.Length) {
	p.notes = nil
	for _, row := range append([][]string{p.Heads}, p.Notes...) {
		for i, cell := range row {
			if i == len(p.notes) {
				p.notes = append(p.notes, 0)
			}
			p.notes[i] = max(p.notes[i], c.TextWidth(SmallText, cell))
		}
	}
	for _, column := range p.notes {
		width += noteGap + column
	}
	return width
}

func (p *panel) drawNotes(f Frame) {
	var style TextStyle
	if p.Heads != nil {
		style.Align = 1
	}
	line := func(y vg.Length, cells []string) {
		x := f.Max.X + noteGap
		for i, cell := range cells {
			f.Text(style, vg.Point{X: x + vg.Length(style.Align)*p.notes[i], Y: y}, cell)
			x += p.notes[i] + noteGap
		}
	}
	line(f.Max.Y+SmallText/2+1, p.Heads)
	for _, tick := range p.y.Ticks[:min(len(p.y.Ticks), len(p.Notes))] {
		line(f.Y(tick.Value), p.Notes[int(tick.Value)])
	}
}
