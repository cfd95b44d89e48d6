package brokertest

import "strings"

// changeLinks gives a sample that is otherwise complete bandwidths that change, and links that fail and are repaired.
func (d drawer) changeLinks(s *sample) {
	if d.on["changing links"] = !d.on["foreseeable"] && d.IntN(4) == 0; !d.on["changing links"] {
		return
	}
	isShort := s.workloadUse.name == "" && s.platformUse.name == "" // or changes that never end would take long
	vary := func(settings []setting) {
		for i, set := range settings {
			if set.key != "bandwidth" || !d.uses("changing links/series", 0.8) {
				continue
			}
			shapes := []string{"{0: X, 2: 0, 5: 2}", "{0: 0, 1: 4, 3: X}", "{0: X, 1: 0.5, every: 3}", "{0: 4, 1: X, 2: 0, every: 4}"}
			if !isShort {
				shapes = shapes[:2]
			}
			settings[i].value = strings.ReplaceAll(d.oneOf(shapes...), "X", set.value)
		}
	}
	vary(s.platform)
	for _, store := range s.stores {
		vary(store.settings)
	}
	for i := 0; i < 3 && d.uses("changing links/failures", 0.7); i++ {
		f := item{fixed: []setting{{"each", "link"}}}
		if isStar := !s.chain && !has(s.platform, "topology") && s.platformUse.name == ""; isStar && d.IntN(3) > 0 {
			f.fixed = []setting{{"link", d.nameOf(s.hosts)}}
		}
		if isShort && len(s.hosts) < 10 && d.IntN(2) == 0 {
			f.fixed = append(f.fixed, setting{"mtbf", d.oneOf("8", "20")}, setting{"repair", d.oneOf("0", "1", "2")})
			d.maybe(&f.settings, "changing links/shapes", 0.7, "shape", "inf", "2")
		} else {
			f.fixed = append(f.fixed, setting{"at", d.oneOf("0", "1", "2", "3", "4", "6", "9")}, setting{"repair", d.oneOf("0", "1", "2", "5")})
		}
		s.failures = append(s.failures, f)
	}
}

func (s sample) hasChangingBandwidth() bool {
	isSeries := func(bandwidth string) bool { return strings.HasPrefix(bandwidth, "{") }
	return isSeries(valueOf(s.platform, "bandwidth")) || anyHas(s.stores, "bandwidth", isSeries)
}
