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
