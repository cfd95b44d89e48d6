package story

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

const mostInstances = 1000

// choices are what the pickers offer, around the two runs that are chosen.
type choices struct {
	A         int64      `json:"a"`
	B         *int64     `json:"b"` // nil if there is no other run of the instance
	ForA      []option   `json:"for_a"`
	ForB      []option   `json:"for_b"`
	Instances []instance `json:"instances"` // that both brokers have run; the first so many, and the chosen one
}

type option struct {
	Run    int64  `json:"run"`
	Broker string `json:"broker"` // with its swept parameters

	instance string
}

type instance struct {
	Name string `json:"name"`
	A    int64  `json:"a"`
	B    int64  `json:"b"`
}

// choicesOf takes the first run for a, and another of its instance for b, unless the request names them.
func choicesOf(r *http.Request) (*choices, error) {
	ofA, a, err := optionsOf(r, "a")
	if err != nil {
		return nil, err
	}
	a = cmp.Or(a, &ofA[0])
	ofB, b, err := optionsOf(r, "b")
	if err != nil {
		return nil, err
	}
	isApart := r.FormValue("dir2") != "" && r.FormValue("dir2") != r.FormValue("dir")
	if at := slices.IndexFunc(ofB, func(o option) bool { return o.instance == a.instance && (isApart || o.Run != a.Run) }); b == nil && at >= 0 {
		b = &ofB[at]
	} else if b == nil && isApart { // the folders may sweep different keys
		b = &ofB[0]
	}
	c := &choices{A: a.Run, ForA: beside(ofA, a), ForB: beside(ofB, cmp.Or(b, a)), Instances: []instance{}}
	if b == nil {
		return c, nil
	}
	c.B = &b.Run
	rivals := map[string]int64{}
	for _, o := range ofB {
		if o.Broker == b.Broker {
			rivals[o.instance] = o.Run
		}
	}
	for _, o := range ofA {
		if rival, has := rivals[o.instance]; o.Run == a.Run {
			c.Instances = append(c.Instances, instance{o.instance, a.Run, b.Run})
		} else if has && o.Broker == a.Broker && len(c.Instances) < mostInstances {
			c.Instances = append(c.Instances, instance{o.instance, o.Run, rival})
		}
	}
	return c, nil
}

func beside(all []option, chosen *option) []option {
	return slices.DeleteFunc(slices.Clone(all), func(o option) bool { return o.instance != chosen.instance })
}

// optionsOf returns the runs that have finished well in the folder of a or b, and the one that the request names, or nil.
func optionsOf(r *http.Request, name string) (all []option, chosen *option, _ error) {
	result, err := resultOf(r, name)
	if err != nil {
		return nil, nil, err
	}
	id, err := runOf(r, name, -1)
	if err != nil {
		return nil, nil, err
	}
	for row, err := range result.Runs() {
		if err != nil {
			return nil, nil, err
		} else if row.Status != traces.StatusOK {
			continue
		}
		if all = append(all, optionOf(result.Manifest.Axes, &row)); row.RunID == id {
			chosen = new(all[len(all)-1])
		}
	}
	if chosen == nil && id >= 0 {
		_, err = explain.Find(result, id)
	} else if all == nil {
		err = input.Position{File: result.Dir}.Errorf("none of its runs has finished well, so there is nothing to explain")
	}
	return all, chosen, err
}

func optionOf(axes []traces.Axis, row *traces.Run) option {
	broker, settings := []string{row.Broker}, []string(nil)
	for i, axis := range axes {
		switch parameter, ofBroker := strings.CutPrefix(axis.Path, "broker."); {
		case axis.Path == "broker", axis.Path == "seed", row.Swept[i].Kind == "":
		case ofBroker:
			broker = append(broker, parameter+" = "+row.Swept[i].String())
		default:
			settings = append(settings, axis.Path+" = "+row.Swept[i].String())
		}
	}
	settings = append(settings, fmt.Sprintf("seed %d, repeat %d", row.Seed, row.Repeat))
	return option{row.RunID, strings.Join(broker, ", "), strings.Join(settings, ", ")}
}
