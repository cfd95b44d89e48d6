package compare

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A record is a row of the CSV: one statistic.
type record struct {
	metric, broker, versus, statistic string

	n                *int // the draws that it is on, or for a rank or a tally the instances
	value, low, high *float64
	text             string
}

func (r *Result) writeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	header := []string{"scope"}
	for _, column := range r.By {
		header = append(header, "by_"+column)
	}
	_ = out.Write(append(header, "metric", "broker", "versus", "statistic", "n", "value", "low", "high", "text")) // Error reports it
	write := func(g Group, records []record) {
		scope := make([]string, len(header))
		scope[0] = "overall"
		for i, value := range g.Values {
			scope[0], scope[1+i] = "group", value.CSV()
		}
		for _, record := range records {
			_ = out.Write(slices.Concat(scope, record.cells())) // Error reports it
		}
	}
	write(r.Overall, r.preamble())
	for _, g := range slices.Concat([]Group{r.Overall}, r.Groups) {
		for brokerIndex := range g.Brokers {
			write(g, r.records(g, brokerIndex))
		}
	}
	out.Flush()
	return out.Error()
}

func (r *Result) preamble() []record {
	records := []record{{statistic: "missing", value: number(r.Missing)}}
	for i, metric := range slices.Concat([]Metric{r.Metric}, r.Pareto) {
		direction := record{metric: metric.Name, statistic: "direction", text: "lower is better"}
		if metric.HigherIsBetter {
			direction.text = "higher is better"
		}
		if i == 0 || metric != r.Metric {
			records = append(records, direction)
		}
	}
	for _, condition := range r.Where {
		records = append(records, record{statistic: "where", text: condition})
	}
	for _, warning := range r.Warnings {
		records = append(records, record{statistic: "warning", text: warning})
	}
	for _, f := range r.Failures {
		records = append(records,
			record{broker: f.Broker, statistic: "first_error", value: number(int(f.RunID)), text: f.Error},
			record{broker: f.Broker, statistic: "first_error_command", text: f.Command})
	}
	return records
}

func (r *Result) records(g Group, brokerIndex int) (records []record) {
	b := g.Brokers[brokerIndex]
	add := func(statistic, versus string, n *int, value *float64) *record {
		records = append(records, record{metric: r.Metric.Name, broker: b.Name, versus: versus, statistic: statistic, n: n, value: value})
		return &records[len(records)-1]
	}
	addEstimate := func(statistic, versus string, e stats.Estimate) *record {
		added := add(statistic, versus, &e.N, e.Mean)
		added.low, added.high = e.Low, e.High
		return added
	}
	add("runs", "", nil, number(b.Runs))
	add("absent", "", nil, number(g.Instances-b.Runs))
	add("failed", "", nil, number(b.Failed))
	add("null_metric", "", nil, number(b.Null)) // pandas would read "null" as missing
	add("unpaired", "", nil, number(b.Unpaired))
	add("unfinished", "", nil, number(b.Unfinished))
	add("unstable", "", nil, number(b.Unstable))
	add("copies", "", nil, number(b.Copies))
	addEstimate("mean", "", b.Shared)
	addEstimate("own_mean", "", b.Own)
	add("mean_rank", "", new(b.valued()-b.Unpaired), b.MeanRank)
	if d := b.Difference; d != nil {
		addEstimate("difference", g.Baseline, d.Estimate)
		add("percent", g.Baseline, &d.N, d.Percent)
		if p := add("p", g.Baseline, &d.N, d.P); d.Exact {
			p.text = "exact"
		} else if d.P != nil {
			p.text = "normal"
		}
		add("p_holm", g.Baseline, &d.N, d.PHolm).text = string(d.Verdict)
		add("effect", g.Baseline, &d.N, d.Effect)
	}
	for other, tally := range b.Versus {
		if versus, n := g.Brokers[other].Name, tally.Better+tally.Equal+tally.Worse; other != brokerIndex {
			add("better", versus, &n, number(tally.Better))
			add("equal", versus, &n, number(tally.Equal))
			add("worse", versus, &n, number(tally.Worse))
		}
	}
	if b.Pareto != nil {
		for i, mean := range b.Pareto.Means {
			addEstimate("pareto_mean", "", mean).metric = r.Pareto[i].Name
		}
		front := add("on_front", "", &b.Pareto.Means[0].N, nil)
		if front.metric = ""; null.OrZero(b.Pareto.OnFront) {
			front.value = number(1)
		} else if b.Pareto.OnFront != nil {
			front.value = number(0)
		}
	}
	return records
}

func number(n int) *float64 { return new(float64(n)) }

func (r record) cells() []string {
	words := func(s string) string { return traces.Cell{Kind: traces.Text, Text: s}.CSV() }
	digits := func(x *float64) string {
		if x == nil {
			return ""
		}
		return traces.Cell{Kind: traces.Number, Number: *x}.CSV()
	}
	n := ""
	if r.n != nil {
		n = strconv.Itoa(*r.n)
	}
	return []string{r.metric, words(r.broker), words(r.versus), r.statistic, n, digits(r.value), digits(r.low), digits(r.high), words(r.text)}
}
