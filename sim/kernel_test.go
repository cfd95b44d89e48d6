package sim_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/sim"
)

// The plain twin is a list of settings, searched for its least at every step.
func TestKernelMatchesPlainList(t *testing.T) {
	type setting struct {
		timer int
		at    float64
	}
	proptest.Check(t, 200, func(t *rapid.T) {
		var k sim.Kernel
		var plain []setting
		timers := make([]*sim.Timer, rapid.IntRange(1, 60).Draw(t, "timers"))
		random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
		budget, distinctTimes := 2000, rapid.SampledFrom([]int{6, 200}).Draw(t, "times")
		shuffle := func(changes int) {
			for ; changes > 0 && budget > 0; changes, budget = changes-1, budget-1 {
				i := random.IntN(len(timers))
				plain = slices.DeleteFunc(plain, func(s setting) bool { return s.timer == i })
				if random.IntN(5) == 0 {
					timers[i].Stop()
					continue
				}
				at := k.Now() + float64(random.IntN(distinctTimes))
				timers[i].At(at)
				plain = append(plain, setting{i, at})
			}
		}
		requested := false
		hook := k.NewHook(func() {
			requested = false
			if slices.ContainsFunc(plain, func(s setting) bool { return s.at == k.Now() }) {
				t.Fatalf("the hook ran before all timers of time %v", k.Now())
			}
			shuffle(random.IntN(2))
		})
		before := 0.0
		for i := range timers {
			timers[i] = k.NewTimer(func() {
				if requested && k.Now() != before {
					t.Fatalf("the clock left %v before the hook ran", before)
				} else if before = k.Now(); random.IntN(2) == 0 {
					requested = true
					hook.Request()
				}
				want := slices.MinFunc(plain, func(a, b setting) int { return cmp.Compare(a.at, b.at) })
				if got := (setting{i, k.Now()}); got != want {
					t.Fatalf("fired %v, want %v", got, want)
				}
				plain = slices.DeleteFunc(plain, func(s setting) bool { return s == want })
				shuffle([]int{0, 1, 1, 3, 150}[random.IntN(5)])
			})
		}
		shuffle(200)
		k.Run()
		if len(plain) > 0 || k.Pending() > 0 {
			t.Fatalf("%v never fired; %d pending", plain, k.Pending())
		}
	})
}

// With enough timers the queue spills into its overflow. Every setting that is not
// replaced must fire, in the order of a stable sort.
func TestManyTimersFireInOrder(t *testing.T) {
	proptest.Check(t, 12, func(t *rapid.T) {
		var k sim.Kernel
		random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
		distinctTimes := rapid.SampledFrom([]int{2, 300, 1 << 30}).Draw(t, "times")
		timers := make([]*sim.Timer, 20_000)
		due, serial := make([]float64, len(timers)), make([]int, len(timers))
		settings, lastTime, lastSerial := 0, 0.0, 0
		set := func(count int, scale float64) {
			for ; count > 0 && settings < 150_000; count-- {
				i := random.IntN(len(timers))
				settings++
				due[i], serial[i] = k.Now()+scale*float64(random.IntN(distinctTimes)), settings
				timers[i].At(due[i])
			}
		}
		for i := range timers {
			timers[i] = k.NewTimer(func() {
				if k.Now() != due[i] || cmp.Or(cmp.Compare(due[i], lastTime), serial[i]-lastSerial) <= 0 {
					t.Fatalf("setting %d for %v fired at %v, after %d at %v", serial[i], due[i], k.Now(), lastSerial, lastTime)
				}
				lastTime, lastSerial, serial[i] = due[i], serial[i], 0
				set(1, 1)
				if random.IntN(8000) == 0 {
					set(25_000, 1e-6)
				}
			})
		}
		set(40_000, 1)
		k.Run()
		if i := slices.IndexFunc(serial, func(s int) bool { return s != 0 }); i >= 0 {
			t.Fatalf("the timer set for %v never fired", due[i])
		}
	})
}

func TestInstantRepeatsUntilQuiet(t *testing.T) {
	var k sim.Kernel
	var log []string
	note := func(what string) { log = append(log, fmt.Sprint(what, "@", k.Now())) }
	echo := k.NewTimer(func() { note("echo") })
	broker := k.NewHook(func() { note("broker"); echo.After(0) })
	rates := k.NewHook(func() { note("rates") })
	k.NewTimer(func() { note("a"); rates.Request(); broker.Request() }).At(1)
	k.NewTimer(func() { note("b"); broker.Request() }).At(1)
	k.NewTimer(func() { note("c") }).At(2)
	k.Run()
	if want := []string{"a@1", "b@1", "broker@1", "echo@1", "rates@1", "c@2"}; !slices.Equal(log, want) {
		t.Errorf("got %v, want %v", log, want)
	}
}

func TestBackgroundTimersDoNotKeepARunAlive(t *testing.T) {
	var k sim.Kernel
	ticks := 0
	k.Every(1, func() { ticks++ })
	k.NewTimer(func() {}).At(3)
	k.NewTimer(func() { t.Error("fired at infinity") }).At(math.Inf(1))
	k.Run()
	if ticks != 3 || k.Now() != 3 {
		t.Errorf("%d ticks by time %v, want 3 by 3", ticks, k.Now())
	}
	k.RunUntil(5.5)
	if ticks != 5 || k.Now() != 5.5 {
		t.Errorf("%d ticks by time %v, want 5 by 5.5", ticks, k.Now())
	}
}

func TestPeriodicTimesDoNotDrift(t *testing.T) {
	var k sim.Kernel
	k.RunUntil(3e7)
	ticks, last := 0, 0.0
	var ticker *sim.Timer
	ticker = k.Every(0.1, func() {
		ticks, last = ticks+1, k.Now()
		if ticks == 1e6 {
			ticker.Stop()
		}
	})
	k.RunUntil(4e7)
	if last != 30_100_000 {
		t.Errorf("the last tick is at %v, want 30100000", last)
	}
}

func TestTimerRefusesThePast(t *testing.T) {
	for _, at := range []float64{-1, math.NaN()} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("At(%v) did not panic", at)
				}
			}()
			new(sim.Kernel).NewTimer(func() {}).At(at)
		}()
	}
}

func TestNegativeZeroIsTimeZero(t *testing.T) {
	var k sim.Kernel
	var order []int
	k.NewTimer(func() { order = append(order, 1) }).At(1)
	k.NewTimer(func() { order = append(order, 0) }).At(math.Copysign(0, -1))
	k.Run()
	if !slices.Equal(order, []int{0, 1}) {
		t.Errorf("fired in order %v", order)
	}
}

// hold returns a kernel in which every event schedules one more.
func hold(pending int) *sim.Kernel {
	k, random := new(sim.Kernel), sim.NewKey(1).Rand()
	var again func()
	again = func() { k.After(random.ExpFloat64(), again) }
	for range pending {
		again()
	}
	return k
}

func TestEventsAllocateNothing(t *testing.T) {
	k := hold(1000)
	restless := k.NewTimer(func() {})
	events := func() {
		for range 10_000 {
			k.Step()
			restless.After(1e6)
		}
	}
	if allocations := testing.AllocsPerRun(5, events); allocations != 0 {
		t.Errorf("%v allocations in 10,000 events and cancellations", allocations)
	}
}

func BenchmarkHold(b *testing.B) {
	for _, pending := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(pending), func(b *testing.B) {
			k := hold(pending)
			b.ReportAllocs()
			for b.Loop() {
				k.Step()
			}
		})
	}
}

type counter struct{ foreseen, fired int }

func (c *counter) Fire() { c.fired++ }

func TestManyTimersAreForeseenBeforeTheyFire(t *testing.T) {
	var k sim.Kernel
	counters := make([]counter, 20_000)
	for i := range counters {
		k.NewTimerFor(&counters[i]).At(float64(1 + i*7919%len(counters)))
	}
	k.Foresee(func(soon []sim.Handler) {
		for _, handler := range soon {
			c, _ := handler.(*counter)
			c.foreseen++
			if c.fired > 0 {
				t.Fatal("a timer is foreseen after it has fired")
			}
		}
	})
	k.Run()
	foreseen := 0
	for _, c := range counters {
		if foreseen += c.foreseen; c.fired != 1 || c.foreseen > 1 {
			t.Fatalf("a timer has fired %d times, and was foreseen %d times", c.fired, c.foreseen)
		}
	}
	if foreseen < len(counters)*9/10 {
		t.Errorf("%d of %d timers were foreseen", foreseen, len(counters))
	}
}
