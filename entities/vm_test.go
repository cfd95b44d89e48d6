package entities_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
)

func TestAVMWithADemandIsToldOnlyWhatItLacks(t *testing.T) {
	for _, c := range []struct {
		speed, lifetime float64
		lacks, has      string
	}{{0, 10, "speed", "lifetime"}, {1, 0, "lifetime", "speed"}} {
		vm := entities.VM{Name: "v", Cores: 1, Speed: c.speed, Lifetime: c.lifetime, Demand: &entities.Demand{Times: []float64{0}, Shares: []float64{1}}}
		if err := vm.Check(); err == nil || !strings.Contains(err.Error(), c.lacks) || strings.Contains(err.Error(), c.has) {
			t.Errorf("a VM without a %s has the error %v", c.lacks, err)
		}
	}
}
