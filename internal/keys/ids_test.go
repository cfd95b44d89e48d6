package keys

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestIDsMatchAMap(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		var fast ids
		var tasks []entities.Task
		plain := map[[2]string]int32{}
		jobs, names := rapid.SampledFrom([]string{"", "", "", "j"}), rapid.SampledFrom([]string{"a", "b", "t9", "t10", "t11"})
		for range rapid.IntRange(1, 5).Draw(t, "tasks") {
			job, id := jobs.Draw(t, "job"), names.Draw(t, "id")
			_, taken := plain[[2]string{job, id}]
			if fast.add(tasks, job, id) == taken {
				t.Fatalf("%q of job %q: taken is %v", id, job, taken)
			} else if taken {
				return
			}
			plain[[2]string{job, id}], tasks = int32(len(tasks)), append(tasks, entities.Task{Name: id})
		}
		job, id := jobs.Draw(t, "job"), names.Draw(t, "id")
		want, known := plain[[2]string{job, id}]
		if got, found := fast.find(tasks, job, id); found != known || got.first != want {
			t.Fatalf("found %v (%v), want %v (%v)", got, found, want, known)
		}
	})
}
