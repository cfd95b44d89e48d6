package gym

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
)

func serve(t *testing.T, c Config, requests []int64, out io.Writer) error {
	line := "{" + strings.ReplaceAll(strings.TrimSpace(c.Source.Text), "\n", ", ") + "}\n"
	return Serve(t.Context(), newResolver().Catalog, c, bytes.NewReader(append([]byte(line), bytesOf(requests)...)), out)
}

// Two environments begin. One is reset again, alone. Then both take the two steps of their episodes, and one that begins the next.
func TestFrames(t *testing.T) {
	c, out := queueOn(threeJobs, "slots=3"), new(bytes.Buffer)
	c.Envs = 2
	requests := []int64{resetRequest, 1, noSeed, resetRequest, noReset, 5, stepRequest, 0, 0, stepRequest, 0, 1, stepRequest, 0, 0}
	if err := serve(t, c, requests, out); err != nil {
		t.Fatal(err)
	}
	replies, hello := bufio.NewReader(out), greeting{}
	if err := json.Unmarshal(must(replies.ReadBytes('\n')), &hello); err != nil || hello.Spaces.Size() != 24 || hello.Spaces.Actions != 3 {
		t.Fatalf("the greeting is %+v, with the error %v", hello, err)
	}
	for i, news := range []int{2, 1, 0, 2, 2} {
		var reply struct {
			Length                int64
			Rewards               [2]float64
			Observations          [2][24]float32
			Masks                 [2][3]bool
			Terminated, Truncated [2]bool
		}
		var said report
		err := binary.Read(replies, binary.NativeEndian, &reply)
		if err == nil && reply.Length > 0 {
			err = json.Unmarshal(must(io.ReadAll(io.LimitReader(replies, reply.Length))), &said)
		}
		if isLast := i == 3; err != nil || len(said.News) != news || reply.Terminated != [2]bool{isLast, isLast} || (reply.Rewards[1] < 0) != (i == 2 || isLast) ||
			reply.Masks[1] != [3]bool{true, !isLast, i != 2 && !isLast} {
			t.Errorf("reply %d is %+v, with %+v and the error %v", i, reply, said, err)
		}
	}
	if _, err := replies.ReadByte(); !errors.Is(err, io.EOF) {
		t.Error("more follows the last reply")
	}
}

func TestBrokenRequests(t *testing.T) {
	for _, request := range [][]int64{{stepRequest}, {9, 0}} {
		if serve(t, queueOn(threeJobs), request, io.Discard) == nil {
			t.Errorf("%v was served", request)
		}
	}
}

// FuzzRequests has each byte stand for a number of a request: its kind, and then an action or a seed for each of two environments.
func FuzzRequests(f *testing.F) {
	const text = `platform: {bandwidth: 1, hosts: [{name: p, cores: 2, memory: 4}, {name: q, speed: 2Gf}]}
workload: {jobs: 2, interval: 1, tasks: [{id: a, work: 2Gf, job: j}, {id: b, work: 0, job: j, memory: 3}, {id: c, work: 1Gf, after: {a: 2}, job: j}]}`
	environments := []string{"queue", "workflow", "placement"}
	for i := range environments {
		f.Add(uint8(i), []byte{resetRequest, 1, 0xff, stepRequest, 0, 1, stepRequest, 1, 0, resetRequest, 0xfe, 5, stepRequest, 0, 0, stepRequest, 99, 0x80})
	}
	f.Fuzz(func(t *testing.T, environment uint8, numbers []byte) {
		c, out := queueOn(text), new(bytes.Buffer)
		c.Environment, c.Envs = environments[int(environment)%len(environments)], 2
		if c.Environment == "queue" {
			c.Source.Text = threeJobs
		}
		requests, isWhole := make([]int64, len(numbers)), len(numbers)%3 == 0
		for i, number := range numbers {
			requests[i], isWhole = int64(int8(number)), isWhole && (i%3 > 0 || number <= resetRequest)
		}
		err := serve(t, c, requests, out)
		var hello greeting
		if bad := json.Unmarshal(must(out.ReadBytes('\n')), &hello); bad != nil || hello.Error != "" || isWhole != (err == nil) {
			t.Fatalf("the greeting is %+v (%v), and the error %v", hello, bad, err)
		}
		replies := 0
		for arrays := c.Envs * (8 + 4*hello.Spaces.Size() + hello.Spaces.Actions + 2); out.Len() > 0; replies++ {
			length := binary.NativeEndian.Uint64(out.Next(8 + arrays))
			if said := out.Next(int(length)); length > 0 && !json.Valid(said) || bytes.Contains(said, []byte("panicked")) {
				t.Fatalf("reply %d says %s", replies, said)
			}
		}
		if isWhole && replies != len(numbers)/3 {
			t.Errorf("%d requests have %d replies", len(numbers)/3, replies)
		}
	})
}
