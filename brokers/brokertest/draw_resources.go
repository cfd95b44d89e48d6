package brokertest

// resources gives hosts, VMs and tasks countable resources, and tasks priorities. Most hosts have
// what most tasks ask for, and the shares are such that it matters how they are packed.
func (d drawer) resources(s *sample) {
	for i := range s.hosts {
		d.maybe(&s.hosts[i].settings, "resources", 0.85, "resources", "{gpu: 1}", "{gpu: 2}", "{gpu: 2, licence: 1}", "{gpu: 3, licence: 3}")
	}
	for i := range s.vms {
		d.maybe(&s.vms[i].settings, "resources", 0.6, "resources", "{gpu: 1}", "{gpu: 1}", "{gpu: 2}", "{gpu: 1, licence: 1}")
	}
	for i := range s.tasks {
		t := &s.tasks[i]
		if has(t.fixed, "reservation") { // it must fit any host
			continue
		}
		if d.uses("resources/shares", 0.6) {
			t.set("resources", d.oneOf("{gpu: 0.5}", "{gpu: 0.5}", "{gpu: 0.3}", "{gpu: 0.7}", "{gpu: 0.6}", "{gpu: 0.25, licence: 0.5}"))
		} else {
			d.maybe(&t.settings, "resources", 0.6, "resources", "{gpu: 1}", "{gpu: 1}", "{gpu: 1}", "{gpu: 2}", "{licence: 1}", "{gpu: 1, licence: 0.4}")
		}
		d.maybe(&t.settings, "priorities", 0.5, "priority", "1", "2", "-0.5")
	}
}
