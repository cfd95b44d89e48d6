package state

import "github.com/gridloom/gridloom/decisions"

// A pendingNote waits for its queue's next decision of the same turn.
type pendingNote struct {
	text string
	turn int
}

// AskForNotes has the brokers' notes kept. Otherwise they are dropped.
func (r *Run) AskForNotes() { r.noting = true }

// Noting reports whether notes are kept.
func (r *Run) Noting() bool { return r.noting }

// Note attaches a text to the queue's next decision in this turn.
func (q *Queue) Note(text string) {
	if q.run.noting {
		q.note = &pendingNote{text, q.run.turn}
	}
}

func (q *Queue) attachNote(d *decisions.Decision) {
	if q.note != nil && q.note.turn == q.run.turn {
		d.Note = q.note.text
	}
	q.note = nil
}
