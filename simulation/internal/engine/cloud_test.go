package engine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// withFirstVM is round robin, and does each action to the first host's first VM, at its time or once that runs.
func withFirstVM(t *testing.T, actions map[float64]func(*brokers.View, brokers.VM)) brokers.Broker {
	var (
		tasks = runtest.BuiltIn(t, "round-robin")
		done  = map[float64]bool{}
	)
	return brokers.Func(func(view *brokers.View) error {
		for time, act := range actions {
			if time > view.Now() {
				view.WakeAt(time)
			} else if vms := slices.Collect(view.Host(0).VMs()); !done[time] && len(vms) > 0 && vms[0].Running() {
				act(view, vms[0])
				done[time] = true
			}
		}
		return tasks.Decide(view)
	})
}

func migrating(t *testing.T) brokers.Broker {
	return withFirstVM(t, map[float64]func(*brokers.View, brokers.VM){0: func(v *brokers.View, vm brokers.VM) { v.Migrate(vm, v.Host(1)) }})
}

func migration(platform, vm string) string {
	return `
platform:
  bandwidth: 10MBps
  power: {idle: 0, busy: 1}
  hosts: [{name: slow, speed: 10MIPS}, {name: fast, speed: 100MIPS}]
  ` + platform + `
workload:
  vms: [{name: v, memory: 100MB` + vm + `}]
  tasks: [{id: t, work: 1000MI}]`
}

func TestAMigrationChangesSpeedAndBillsTheHostThatWorks(t *testing.T) {
	o := runtest.Run(t, migration("migration_overhead: 0", ""), migrating(t))
	expect(t, "the move", *o.Detail.VMs[1].Start, 10)
	expect(t, "the end", o.Makespan, 19)
	expect(t, "the source's energy", *o.Detail.Hosts[0].Energy, 10)
	expect(t, "the target's energy", *o.Detail.Hosts[1].Energy, 9)
}

func TestAMigrationCostsAShareOfTheSpeed(t *testing.T) {
	o := runtest.Run(t, migration("", ""), migrating(t))
	expect(t, "the end", o.Makespan, 10+(1000-90)/100.0)
	expect(t, "PDM", *o.PDM, 10/1010.0)
	expect(t, "SLATAH", *o.SLATAH, 0)
}

// Rounds of 100, 20 and 4 MB take 12.4 s. The next would take 0.08 s, so the VM stops for that.
func TestPreCopySendsWhatWasChanged(t *testing.T) {
	o := runtest.Run(t, migration("migration_overhead: 0", ", dirty_rate: 2MBps"), migrating(t))
	expect(t, "the bytes", o.BytesMoved, 124.8e6)
	expect(t, "the end", o.Makespan, 12.48+(1000-124)/100.0)
}

func TestResumingDoesNotAddTheClockTwice(t *testing.T) {
	for _, sharing := range []string{"space", "time"} {
		o := runtest.Run(t, `
platform: {hosts: [{name: h, speed: 1}]}
workload:
  vms: [{name: v, sharing: `+sharing+`}]
  tasks: [{id: t, work: 10, submit: 100}]`, withFirstVM(t, map[float64]func(*brokers.View, brokers.VM){
			104: func(v *brokers.View, vm brokers.VM) { v.Suspend(vm, true) },
			110: func(v *brokers.View, vm brokers.VM) { v.Suspend(vm, false) },
		}))
		expect(t, "the finish", *o.Detail.Tasks[0].Finish, 116)
	}
}

func TestAMigrationNeedsMemoryAtBothEnds(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {hosts: [{name: h, count: 2, memory: 3GB}]}
workload: {vms: [{name: v, count: 2, speed: 1, memory: 2GB, demand: 1, lifetime: 1}]}`, migrating(t))
	if want := `VM "v1" cannot go to host "h2", which has too little memory free`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// The plain twin of the exact integration takes small steps.
func TestCurvesMatchPlainTwin(t *testing.T) {
	const cores, speed, life, steps = 2, 4.0, 12.0, 6000
	watts := []float64{10, 30, 35, 80}
	proptest.Check(t, 40, func(r *rapid.T) {
		type vm struct {
			speed  float64
			shares []float64 // every 4 s
		}
		vms, text := make([]vm, rapid.IntRange(1, 4).Draw(r, "vms")), ""
		for i := range vms {
			s := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.25, 0.5, 1}), 4, 4).Draw(r, "shares")
			vms[i] = vm{float64(rapid.IntRange(1, 8).Draw(r, "speed")), s}
			text += fmt.Sprintf("  - {name: v%d, speed: %v, demand: {0: %v, 4: %v, 8: %v, 12: %v}}\n", i, vms[i].speed, s[0], s[1], s[2], s[3])
		}
		o := runtest.Run(t, "platform: {hosts: [{name: h, cores: 2, speed: 4, power: {watts: [10, 30, 35, 80]}}]}\nworkload:\n  vms:\n"+text, runtest.BuiltIn(t, "round-robin"))

		between := func(values []float64, x float64) float64 {
			i := min(int(x), len(values)-2)
			return values[i] + (values[i+1]-values[i])*(x-float64(i))
		}
		served, energy, unmet := make([]float64, len(vms)), 0.0, 0.0
		for step := range steps {
			asked, sum, wanted := make([]float64, len(vms)), 0.0, 0.0
			for i, v := range vms {
				demand := v.speed * between(v.shares, (float64(step)+0.5)/steps*3)
				asked[i] = min(demand, speed)
				sum, wanted = sum+asked[i], wanted+demand
			}
			for i := range vms {
				served[i] += asked[i] * min(1, cores*speed/sum) * life / steps
			}
			energy += between(watts, min(1, sum/(cores*speed))*3) * life / steps
			if wanted > min(sum, cores*speed)+1e-9 {
				unmet += 1.0 / steps
			}
		}
		near := func(what string, got, want, slack float64) {
			if !(math.Abs(got-want) <= slack) {
				r.Errorf("%s is %v, want %v", what, got, want)
			}
		}
		near("energy", *o.Energy, energy, 1e-3)
		near("SLATAH", *o.SLATAH, unmet, 1e-3)
		for _, row := range o.Detail.VMs {
			near(row.VM, *row.WorkServed, served[row.VM[1]-'0'], 1e-4)
		}
	})
}

// Beside a curve that rises from 0 to all of the core in 1,000 s, a task gets 1 / (1 + t/1000) of it.
func TestATaskBesideARampIsNearTheExactShare(t *testing.T) {
	o := runtest.Run(t, `
platform: {hosts: [{name: h, speed: 1}]}
workload:
  vms: [{name: c, speed: 1, demand: {0: 0, 1000: 1}}, {name: w}]
  tasks: [{id: t, work: 100}]`, runtest.BuiltIn(t, "round-robin"))
	if got, want := *o.Detail.Tasks[0].Finish, 1000*math.Expm1(0.1); math.Abs(got/want-1) > 0.005 {
		t.Errorf("it ends at %v, want %v", got, want)
	}
}

// The file would be home at 110. The VM has long left for the second host when that fails. It restarts on the
// first, and sends the file anew from there.
func TestAFailureCutsOffAVMThatHasMigratedThere(t *testing.T) {
	o := runtest.Run(t, `
network: ideal
platform: {bandwidth: 10, hosts: [{name: from}, {name: to}, {name: home, speed: 1}]}
workload:
  vms: [{name: v, memory: 100, speed: 1Gf}]
  tasks: [{id: t, work: 1Gf, stage_out: [{file: f, bytes: 1090, home: home}]}]
failures: [{host: to, at: 30, repair: 5}]`, migrating(t))
	var finishes []float64
	for _, row := range o.Detail.Transfers {
		if row.VM == nil {
			finishes = append(finishes, row.Finish)
		}
	}
	if !slices.Equal(finishes, []float64{30, 30 + 109}) {
		t.Errorf("the file's transfers end at %v", finishes)
	}
}

// The result takes from 1 to 11 to get home, and is lost with host a at 5. The VM moves to b, and the task runs again.
func TestAVMRestartsWhileAResultMayHaveToBeMadeAgain(t *testing.T) {
	o := runtest.Run(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: home, speed: 1}]}
workload:
  vms: [{name: v}]
  tasks: [{id: t, work: 1, stage_out: [{file: f, bytes: 10, home: home}]}]
failures: [{host: a, at: 5}]`, runtest.BuiltIn(t, "round-robin"))
	if got, want := o.Slots()["t"], []runtest.Slot{{Host: "v", Start: 0, Finish: 1}, {Host: "v", Start: 5, Finish: 6}}; !slices.Equal(got, want) {
		t.Errorf("t runs as %v, want %v", got, want)
	}
	expect(t, "the end", o.Makespan, 16)
}
