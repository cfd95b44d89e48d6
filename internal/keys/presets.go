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

// presets returns the presets, each with the source of its states.
//
// These are our assumptions: one flop a cycle, for all four; and for the first three, the busy watts of the fastest
// state, which are about the processor's thermal design power, and that watts fall with V²·f.
// If a host has its own power, that is the draw of the fastest state, and the others follow by V²·f or by alpha.
func presets() []preset {
	return []preset{
		// Table banias_1400 in Linux's speedstep-centrino.c.
		ofVoltages("pentium-m", 22, [][2]float64{{1400, 1.484}, {1200, 1.436}, {1000, 1.308}, {800, 1.180}, {600, 0.956}}),
		// A weak source: the settings of one simulator.
		ofVoltages("crusoe-tm5800", 7.5, [][2]float64{{1000, 1.30}, {900, 1.25}, {800, 1.15}, {667, 1.05}, {533, 0.95}, {433, 0.875}, {300, 0.80}}),
		// The settings of two workflow simulators; we have no data sheet.
		ofVoltages("turion-mt34", 25, [][2]float64{{1800, 1.20}, {1600, 1.15}, {1400, 1.10}, {1200, 1.05}, {1000, 1.00}, {800, 0.90}}),
		// Hsu and Chen, "Power Consumption Optimization of MPI Programs on Multi-Core Clusters", 2009.
		// They bill a core by its frequency alone, busy or not.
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
