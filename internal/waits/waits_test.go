package waits

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

type name string

func (n name) String() string { return string(n) }

var errA, errB, errOutside = errors.New("a"), errors.New("b"), errors.New("outside")

func TestCycleNamesItsOwnTasksOnly(t *testing.T) {
	defer Start(errOutside, name("outside")).Finish()
	first, over := Start(errA, name("first")), Start(errOutside, name("over"))
	defer first.Finish()
	defer Start(errB, name("second")).Finish()
	over.Finish() // out of order
	over.Wait()

	err := testutil.Recover(first.Wait)
	want := fmt.Sprintf("swiftrt: a, which could never finish:\n\tfirst on goroutine %[1]d\n\tneeds second on goroutine %[1]d\n\tneeds first on goroutine %[1]d", goroutine.ID())
	if !errors.Is(err, errA) || !errors.Is(err, errB) || errors.Is(err, errOutside) || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

// A goroutine that has been woken, but has not run yet, no longer waits.
func TestFinishedTaskClosesNoCycle(t *testing.T) {
	synctest.Test(t, func(*testing.T) {
		mine, theirs := Start(errA, name("mine")), make(chan *Task, 1)
		go func() {
			task := Start(errA, name("theirs"))
			defer task.Finish()
			theirs <- task
			mine.Wait()
		}()
		synctest.Wait()
		mine.Finish()
		(<-theirs).Wait()
	})
	if len(graph.waiting) != 0 {
		t.Errorf("%d goroutines are still listed as waiting", len(graph.waiting))
	}
}
