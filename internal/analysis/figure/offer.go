package figure

// An offer is a figure, or the reason why it would be empty.
type offer struct {
	name, whyNot string
	draw         func() Figure
}

func unless(hasData bool, whyNot string) string {
	if hasData {
		return ""
	}
	return whyNot
}

func drawAll(offers []offer) (figures []Figure) {
	for _, o := range offers {
		if o.whyNot == "" {
			figures = append(figures, o.draw())
		}
	}
	return figures
}

func whyNot(offers []offer, name string) string {
	for _, o := range offers {
		if o.name == name {
			return o.whyNot
		}
	}
	return ""
}
