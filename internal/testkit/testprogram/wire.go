// Package testprogram is the other end of package program, so that a test's own executable can be a broker's program.
// It is written from docs/reference/protocol.md, and shares no code with the simulator.
package testprogram

import (
	"bufio"
	"encoding/json"
	"os"
)

// An Object is a JSON object.
type Object = map[string]any

// A Message is any that a program is sent.
type Message struct {
	Type, Broker string
	Params       Object
	Seed         uint64
	Spaces       struct{ Actions int }

	Now                      float64
	Hosts                    []Host
	Tasks                    []Task
	Arrived, Ready, Declined []int
	Ended                    []End
	VMs                      []struct{ Index int }
	Value                    json.RawMessage

	Observation []float32
	Mask        []bool
}

// A Host has some keys of begin, and those of a turn.
type Host struct {
	Own     bool
	PStates int
	Rests   []string `json:",omitempty"`

	Index      int
	Up         bool
	Mode       string
	Load       int
	FreeCores  int      `json:"free_cores"`
	FreeMemory *float64 `json:"free_memory"`
	Backlog    float64
}

// A Task is new.
type Task struct {
	ID, Cores, Nodes int
	Name, Job        string
	Spread           bool
	Submit, Memory   float64
	Parents          []struct {
		ID    int
		Bytes float64
	}
}

// An End is that of a task.
type End struct {
	ID            int
	State         string
	Host          int
	Start, Finish float64
}

// A Wire is the standard input and output.
type Wire struct{ in *json.Decoder }

// NewWire begins to read them.
func NewWire() Wire { return Wire{json.NewDecoder(bufio.NewReader(os.Stdin))} }

// Receive exits when the input ends.
func (w Wire) Receive() (m Message) {
	if w.in.Decode(&m) != nil {
		os.Exit(0)
	}
	return m
}

// Send writes a reply.
func (w Wire) Send(reply Object) {
	if json.NewEncoder(os.Stdout).Encode(reply) != nil {
		os.Exit(1)
	}
}

// Ask sends decisions and a question, and reads the answer's value.
func (w Wire) Ask(decisions []Object, question Object, value any) Message {
	w.Send(Object{"decisions": decisions, "ask": question})
	answer := w.Receive()
	if err := json.Unmarshal(answer.Value, value); err != nil {
		panic(err)
	}
	return answer
}
