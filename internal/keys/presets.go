package keys

import "github.com/gridloom/gridloom/power"

// A preset is a known model. Its speeds take one flop for each cycle, and its
// watts are those of one core.
type preset struct {
	Name   string
	Cores  int
	States []power.PState
}

// idleShare is the idle draw of a processor over its busy draw, as Xiao, Hu and Qu
// set it in "Energy-aware scheduling policy for data-intensive workflow".
const idleShare = 0.4

// presets returns the presets. docs/energy.md gives the source of each figure, and
// says which are assumptions.
func presets() []preset {
	return []preset{
		ofVoltages("pentium-m", 22, [][2]float64{{1400, 1.484}, {1200, 1.436}, {1000, 1.308}, {800, 1.180}, {600, 0.956}}),
		ofVoltages("crusoe-tm5800", 7.5, [][2]float64{{1000, 1.30}, {900, 1.25}, {800, 1.15}, {667, 1.05}, {533, 0.95}, {433, 0.875}, {300, 0.80}}),
		ofVoltages("turion-mt34", 25, [][2]float64{{1800, 1.20}, {1600, 1.15}, {1400, 1.10}, {1200, 1.05}, {1000, 1.00}, {800, 0.90}}),
		// Hsu and Chen bill a core by its frequency alone, busy or not.
		{"phenom-x4", 4, []power.PState{{Speed: 2.3e9, Power: power.Linear(19.844, 19.844)}, {Speed: 1.15e9, Power: power.Linear(8.925, 8.925)}}},
	}
}

func ofVoltages(name string, busyWatts float64, megahertzAndVolts [][2]float64) preset {
	states := make([]power.PState, len(megahertzAndVolts))
	for i, row := range megahertzAndVolts {
		states[i] = power.PState{Speed: row[0] * 1e6, Volts: row[1]}
	}
	return preset{name, 1, withPower(states, power.Linear(idleShare*busyWatts, busyWatts), 0, byVoltage)}
}
