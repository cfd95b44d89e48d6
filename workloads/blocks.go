package workloads

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// blocks allocates for several jobs of one reading of a stream at once. They are
// small, as each lasts as long as any job that is in it.
type blocks struct {
	source rand.PCG
	random *rand.Rand // from the source
	tasks  []entities.Task
	names  strings.Builder
}

func newBlocks() *blocks {
	s := new(blocks)
	s.random = rand.New(&s.source)
	return s
}

// task returns room for one.
func (s *blocks) task() (one []entities.Task) {
	if len(s.tasks) == 0 {
		s.tasks = make([]entities.Task, 7) // 512 bytes
	}
	one, s.tasks = s.tasks[:1:1], s.tasks[1:]
	return one
}

func (s *blocks) numbered(prefix string, number int) string {
	var room [20]byte
	digits := strconv.AppendInt(room[:0], int64(number), 10)
	if length := len(prefix) + len(digits); s.names.Cap()-s.names.Len() < length {
		s.names.Reset()
		s.names.Grow(max(length, 256))
	}
	from := s.names.Len()
	s.names.WriteString(prefix)
	s.names.Write(digits)
	return s.names.String()[from:]
}
