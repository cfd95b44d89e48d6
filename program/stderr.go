package program

import (
	"bytes"
	"io"
	"strings"
	"sync"
)

// A lockedWriter is shared by the processes of a program.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}

// A tail passes a process's standard error on, and keeps the end of it.
type tail struct {
	also io.Writer

	mu   sync.Mutex
	text []byte
}

const tailBytes = 2000

func (t *tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	t.text = append(t.text, text...)
	if extra := len(t.text) - tailBytes; extra > 0 {
		wholeLines := bytes.IndexByte(t.text[extra:len(t.text)-1], '\n') + 1
		t.text = append(t.text[:0], t.text[extra+wholeLines:]...)
	}
	t.mu.Unlock()
	_, _ = t.also.Write(text) // the pipe must be drained, whoever listens
	return len(text), nil
}

// take returns the end, and forgets it.
func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimRight(string(t.text), " \t\r\n")
	t.text = t.text[:0]
	return text
}
