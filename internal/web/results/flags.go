package results

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
)

// A question's keys are the flags of the command that answers it too.

// only returns those of some flags that a query has.
func only(query url.Values, flags ...string) url.Values {
	kept := url.Values{}
	for _, flag := range flags {
		if values := slices.DeleteFunc(slices.Clone(query[flag]), func(value string) bool { return value == "" }); len(values) > 0 {
			kept[flag] = values
		}
	}
	return kept
}

// words returns a command's first words, and then its flags.
func words(flags url.Values, first ...string) []string {
	names := slices.Sorted(maps.Keys(flags))
	if i := slices.Index(names, "metric"); i > 0 { // it says most
		names = slices.Insert(slices.Delete(names, i, i+1), 0, "metric")
	}
	for _, name := range names {
		for _, value := range flags[name] {
			first = append(first, "--"+name, value)
		}
	}
	return first
}

// optionsOf leaves out the filter, which is applied to the sweep.
func optionsOf(flags url.Values) compare.Options {
	return compare.Options{
		Metric: flags.Get("metric"), Baseline: flags.Get("baseline"), By: list(flags["by"]), Pareto: list(flags["pareto"]),
		Maximize: list(flags["maximize"]), Minimize: list(flags["minimize"]),
	}
}

func list(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })
}
