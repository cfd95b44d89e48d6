package entities_test

import (
	"testing"

	"github.com/gridloom/gridloom/entities"
)

func TestAWriteToEmptyTermsChangesNoTask(t *testing.T) {
	var one, other entities.Task
	one.TermsOrNone().Memory = 1
	if one.Terms != nil || one.TermsOrNone().Memory != 0 || other.TermsOrNone().Memory != 0 {
		t.Errorf("the tasks now have %+v and %+v", one.TermsOrNone(), other.TermsOrNone())
	}
}

func TestATaskWithTermsReturnsItsOwn(t *testing.T) {
	if task := (entities.Task{Terms: new(entities.Terms)}); task.TermsOrNone() != task.Terms {
		t.Error("it returned other terms")
	}
}
