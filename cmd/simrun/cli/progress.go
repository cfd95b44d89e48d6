package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/gridloom/gridloom/internal/base/text"
)

// progress shows how far long work has come: as a bar on a terminal, and otherwise
// as plain lines, ever more rarely. Short work shows nothing.
type progress struct {
	w     io.Writer
	thing string

	began    time.Time
	next     time.Duration // when to show it again
	headway  int64         // done before it began, which says nothing of the pace
	terminal bool
	bar      *progressbar.ProgressBar
}

func newProgress(w io.Writer, thing string) *progress {
	return &progress{w: w, thing: thing, next: time.Second, terminal: isTerminal(w)}
}

func (p *progress) update(done, total int64) {
	if p.began.IsZero() {
		p.began, p.headway = time.Now(), done
	}
	elapsed := time.Since(p.began)
	if elapsed < p.next || total == 0 {
		return
	}
	state := fmt.Sprintf("%s of %s", text.Count(done, ""), text.Count(total, p.thing))
	if done > p.headway {
		left := time.Duration(float64(elapsed) * float64(total-done) / float64(done-p.headway))
		state += fmt.Sprintf(", %s left", left.Round(time.Second))
	}
	if !p.terminal {
		p.next = elapsed + min(max(elapsed/2, 2*time.Second), time.Minute)
		fmt.Fprintf(p.w, "%d%%: %s\n", 100*done/total, state)
		return
	}
	p.next = elapsed + 100*time.Millisecond
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(25), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	p.bar.Describe(state)
	_ = p.bar.Set64(done) // losing the bar loses no work
}

// clear takes the bar off the line, until the next update.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
