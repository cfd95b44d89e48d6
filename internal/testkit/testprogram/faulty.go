package testprogram

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Traceback is what the fault "raise" reports.
const Traceback = "Traceback (most recent call last):\n  File \"mine.py\", line 7, in decide\nZeroDivisionError: division by zero"

// Serve is a program with two brokers. "faulty" assigns each ready task to the first eligible host from its parameter host on,
// unless it is given a fault or a reply. "last-slot" is a policy that picks the last job that it may.
func Serve(args []string) {
	flags := flag.NewFlagSet("program", flag.ExitOnError)
	hello := flags.String("hello", "", "the reply to hello, in place of its own")
	digest := flags.String("digest", "", "")
	pids := flags.String("pids", "", "a folder in which each process, and a child of each, leaves a file named by its id")
	sleeps := flags.Bool("sleep", false, "it is that child")
	_ = flags.Parse(args) // it exits
	if *sleeps {
		sleep()
	} else if *pids != "" {
		startChild(*pids)
	}
	go complainOfInterrupts()
	p := faulty{Wire: NewWire()}
	for {
		switch m := p.Receive(); {
		case m.Type != "hello":
			p.serve(m)
		case *hello != "":
			fmt.Println(*hello)
		default:
			p.Send(Object{"protocol": 1, "digest": *digest, "brokers": declared()})
		}
	}
}

func declared() []Object {
	return []Object{
		{"name": "faulty", "doc": "Misbehaves on request.", "params": []Object{
			{"name": "fault", "type": "string", "default": "none", "doc": "what goes wrong"},
			{"name": "reply", "type": "string", "default": ""},
			{"name": "host", "type": "int", "default": 0},
			{"name": "slack", "type": "float", "default": 0.5},
			{"name": "bold", "type": "bool", "default": true},
		}},
		{"name": "last-slot", "params": []Object{{"name": "reply", "type": "string", "default": ""}}, "environment": Object{"name": "queue", "options": Object{"slots": 4}}},
	}
}

// sleep is bounded, in case a test that fails leaves it behind.
func sleep() {
	time.Sleep(2 * time.Minute)
	os.Exit(1)
}

// startChild starts one that holds the pipes open, and would outlive its parent.
func startChild(folder string) {
	child := exec.Command(os.Args[0], append(os.Args[1:], "-sleep")...)
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	if err := child.Start(); err != nil {
		panic(err)
	}
	for _, pid := range []int{child.Process.Pid, os.Getpid()} {
		if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(pid)), nil, 0o666); err != nil {
			panic(err)
		}
	}
}

func complainOfInterrupts() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	<-signals
	fmt.Fprintln(os.Stderr, "KeyboardInterrupt")
}

type faulty struct {
	Wire
	begin Message
}

func (p *faulty) serve(m Message) {
	if m.Type == "begin" {
		p.begin = m
	}
	fault, _ := p.begin.Params["fault"].(string)
	reply, _ := p.begin.Params["reply"].(string)
	switch {
	case m.Type == "begin":
		p.Send(Object{})
		if fault == "deaf" {
			sleep()
		}
	case m.Type == "end" && fault == "quit":
		os.Exit(0)
	case m.Type == "end" && fault == "reply-to-end":
		p.Send(Object{})
	case m.Type == "end":
	case reply != "":
		fmt.Println(reply)
	case m.Type == "choose":
		p.choose(m)
	default:
		p.turn(m, fault)
	}
}

func (p *faulty) choose(m Message) {
	last := p.begin.Spaces.Actions - 1
	for !m.Mask[last] {
		last--
	}
	p.Send(Object{"action": last})
}

func (p *faulty) turn(m Message, fault string) {
	switch fault {
	case "die":
		fmt.Fprint(os.Stderr, strings.Repeat("chatter\n", 10000), "last words\n")
		os.Exit(3)
	case "hang":
		fmt.Fprintln(os.Stderr, "hanging")
		sleep()
	case "close":
		_ = os.Stdout.Close()
		sleep()
	case "half":
		fmt.Print(`{"decisions": [`)
		sleep()
	case "endless":
		for chunk := strings.Repeat("x", 1<<16); ; {
			fmt.Print(chunk)
		}
	case "curious":
		for {
			p.Ask([]Object{{"kind": "warn", "text": "no progress"}}, Object{"what": "hosts"}, new(any))
		}
	case "raise":
		p.Send(Object{"error": Traceback})
	case "params":
		p.Send(Object{"error": fmt.Sprintf("%#v", p.begin.Params)})
	default:
		p.Send(Object{"decisions": p.assign(m.Ready, fault)})
	}
}

func (p *faulty) assign(ready []int, fault string) (decisions []Object) {
	first, _ := p.begin.Params["host"].(float64)
	for _, id := range ready {
		if fault == "slow" {
			time.Sleep(50 * time.Millisecond)
		}
		var times []*float64
		p.Ask(decisions, Object{"what": "estimates", "task": id}, &times)
		offset := slices.IndexFunc(slices.Concat(times[int(first):], times), func(time *float64) bool { return time != nil })
		decisions = []Object{{"kind": "assign", "task": id, "host": (int(first) + offset) % len(times)}}
	}
	return decisions
}
