package simgrid

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/power"
)

// wattage reads the watts of each state: idle:epsilon:full, or idle:full with an epsilon of
// idle. Under load SimGrid draws epsilon + load × (full − epsilon).
//
// In the old form, which SimGrid read up to 3.27, the middle figure is that of one busy
// core, and a host of one core draws its full watts under any load.
func (r *reader) wattage(m *machine, list string, old bool, line int) error {
	profiles := strings.Split(list, ",")
	if m.states[0].Power != nil {
		return errors.New("the watts of each state are already given")
	}
	m.wattStates = len(profiles)
	if len(profiles) > len(m.states) {
		profiles = profiles[:len(m.states)]
	}
	for i, profile := range profiles {
		watts, err := parseProfile(profile)
		if err != nil {
			return err
		}
		idle, epsilon, full := watts[0], watts[len(watts)-2], watts[len(watts)-1]
		if old && m.cores == 1 {
			epsilon = full
		} else if old && len(watts) == 3 {
			epsilon -= (full - epsilon) / float64(m.cores-1)
		}
		if epsilon < 0 {
			r.notes.Add(line, "watt_per_state that falls below 0 W at low loads made flatter")
		}
		m.states[i].Power = &power.Curve{Idle: idle, Loaded: []float64{max(0, epsilon), full}}
		if err := m.states[i].Power.Check(); err != nil {
			return err
		}
	}
	return nil
}

func parseProfile(profile string) (watts []float64, err error) {
	figures := strings.Split(profile, ":")
	if len(figures) != 2 && len(figures) != 3 {
		return nil, fmt.Errorf("%q is neither idle:epsilon:full nor idle:full", strings.TrimSpace(profile))
	}
	watts = make([]float64, len(figures))
	for i := 0; i < len(figures) && err == nil; i++ {
		watts[i], err = parseWatts(figures[i])
	}
	return watts, err
}

func parseWatts(text string) (float64, error) {
	watts, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(watts >= 0) || math.IsInf(watts, 1) {
		return 0, fmt.Errorf("watts must be a finite number that is not negative, not %q", strings.TrimSpace(text))
	}
	return watts, nil
}
