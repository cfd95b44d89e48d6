package brokertest

import (
	"fmt"
	"slices"
	"strings"
)

// A sample is a scenario in the shape that is easiest to shrink: every key that
// can be left out is a setting, and whatever is referred to has a name like h1.
type sample struct {
	top, platform, workload       []setting
	hosts, stores, vms, tasks     []item
	failures, reservations, files []item
	chain                         bool // the hosts hang from a chain of switches, not one

	broker item
	// Generators, if they have a name. The hosts then only stand for those of the platform's.
	platformUse, workloadUse item

	mix   []item    // workloads beside the sample's own
	terms []setting // of the whole workload, with those
}

// An item is an entry of one of the scenario's lists.
type item struct {
	name     string
	fixed    []setting // without which it makes no sense
	settings []setting

	// Of a task.
	work  int
	times []reference // to hosts
	after []reference // to tasks
}

type setting struct{ key, value string }

// A reference is a name, and the value that goes with it, if any.
type reference struct{ name, value string }

func (s *sample) lists() []*[]item {
	return []*[]item{&s.tasks, &s.hosts, &s.failures, &s.reservations, &s.stores, &s.vms, &s.files, &s.mix}
}

func (s *sample) settings() []*[]setting {
	return []*[]setting{&s.top, &s.platform, &s.workload, &s.terms, &s.broker.settings, &s.platformUse.settings, &s.workloadUse.settings}
}

func (s sample) clone() sample {
	for _, settings := range s.settings() {
		*settings = slices.Clone(*settings)
	}
	for _, list := range s.lists() {
		*list = slices.Clone(*list)
		for i := range *list {
			it := &(*list)[i]
			it.settings, it.times, it.after = slices.Clone(it.settings), slices.Clone(it.times), slices.Clone(it.after)
		}
	}
	return s
}

func valueOf(settings []setting, key string) string {
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return settings[i].value
	}
	return ""
}

func has(settings []setting, key string) bool { return valueOf(settings, key) != "" }

func (s sample) yaml() string {
	var text strings.Builder
	fmt.Fprintf(&text, "broker: %q\n", s.broker.spec())
	writeKeys(&text, "", s.top)
	text.WriteString("platform:\n")
	writeKeys(&text, "  ", slices.Concat(s.platformUse.useKeys(), s.platform))
	if s.platformUse.name == "" {
		writeList(&text, "  ", "hosts", s.hosts, named("name"))
	}
	writeList(&text, "  ", "stores", s.stores, named("name"))
	if s.chain {
		writeList(&text, "  ", "links", s.links(), named(""))
	}
	text.WriteString("workload:\n")
	indent := "  "
	writeKeys(&text, indent, s.terms)
	writeList(&text, indent, "vms", s.vms, named("name"))
	if len(s.mix) > 0 {
		writeList(&text, indent, "mix", s.mix, named("name"))
		text.WriteString("    - name: own\n")
		indent = "      "
	}
	writeKeys(&text, indent, slices.Concat(s.workloadUse.useKeys(), s.workload))
	writeList(&text, indent, "files", s.files, named("name"))
	writeList(&text, indent, "tasks", s.tasks, item.taskKeys)
	writeList(&text, "", "failures", s.failures, named(""))
	writeList(&text, "", "reservations", s.reservations, named("id"))
	return text.String()
}

// links hangs the hosts, and the stores that have no other place, two from each switch.
func (s sample) links() (links []item) {
	link := func(format string, ends ...any) {
		links = append(links, item{fixed: []setting{{"between", fmt.Sprintf(format, ends...)}}})
	}
	nodes := slices.DeleteFunc(slices.Clone(s.stores), func(store item) bool {
		return has(store.settings, "host") || has(store.settings, "bandwidth_to")
	})
	for i, node := range slices.Concat(s.hosts, nodes) {
		if link("[%s, s%d]", node.name, i/2); i > 0 && i%2 == 0 {
			link("[s%d, s%d]", i/2-1, i/2)
		}
	}
	return links
}

func writeKeys(text *strings.Builder, indent string, settings []setting) {
	for _, set := range settings {
		fmt.Fprintf(text, "%s%s: %s\n", indent, set.key, set.value)
	}
}

func writeList(text *strings.Builder, indent, key string, items []item, firstKeys func(item) []setting) {
	if len(items) > 0 {
		fmt.Fprintf(text, "%s%s:\n", indent, key)
	}
	for _, it := range items {
		var pairs []string
		for _, set := range slices.Concat(firstKeys(it), it.fixed, it.settings) {
			pairs = append(pairs, set.key+": "+set.value)
		}
		fmt.Fprintf(text, "%s  - {%s}\n", indent, strings.Join(pairs, ", "))
	}
}

func named(key string) func(item) []setting {
	return func(it item) []setting {
		if key == "" {
			return nil
		}
		return []setting{{key, it.name}}
	}
}

// spec returns a broker as name:key=value,key=value.
func (it item) spec() string {
	text, separator := it.name, ":"
	for _, set := range slices.Concat(it.fixed, it.settings) {
		text, separator = text+separator+set.key+"="+set.value, ","
	}
	return text
}

func (it item) useKeys() []setting {
	if it.name == "" {
		return nil
	}
	return slices.Concat([]setting{{"use", it.name}}, it.fixed, it.settings)
}

func (it item) taskKeys() []setting {
	keys := []setting{{"id", it.name}, {"work", fmt.Sprint(it.work, "Gf")}}
	if len(it.times) > 0 {
		keys[1] = setting{"times", "{" + references("%s: %s", it.times) + "}"}
	}
	if len(it.after) > 0 {
		keys = append(keys, setting{"after", "[" + references("{%s: %s}", it.after) + "]"})
	}
	return keys
}

func references(format string, list []reference) string {
	words := make([]string, len(list))
	for i, r := range list {
		if words[i] = r.name; r.value != "" {
			words[i] = fmt.Sprintf(format, r.name, r.value)
		}
	}
	return strings.Join(words, ", ")
}
