package keys

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/resource"
)

// resourcesIn reads amounts by name, from a map or a cell such as "gpu:2 licence:1". An amount of 0 is none.
func resourcesIn(n *config.Node) (resources entities.Resources, _ error) {
	if n == nil {
		return nil, nil
	}
	for _, e := range pairs(n) {
		if e.Value == nil {
			return nil, e.At.Errorf("resources: %q has no amount; write resources like {gpu: 2}, or in a table gpu:2", e.Key)
		} else if err := resource.CheckName(e.Key); err != nil {
			return nil, e.At.Locate(err)
		}
		amount, err := config.Amount[unitCount]("resources."+e.Key, e.Value)
		if err != nil {
			return nil, err
		} else if amount != 0 {
			resources = append(resources, entities.Resource{Name: e.Key, Amount: amount})
		}
	}
	slices.SortFunc(resources, func(a, b entities.Resource) int { return cmp.Compare(a.Name, b.Name) })
	return resources, nil
}

// A unitCount is a plain number of units.
type unitCount float64

// Parse reads one.
func (c *unitCount) Parse(text string) error {
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil || !(amount >= 0) {
		return fmt.Errorf("expected a number that is not negative, but found %q", text)
	}
	*c = unitCount(amount)
	return nil
}
