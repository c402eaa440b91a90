package waits

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitOutsideABubbleForATaskThatFinishedInside(t *testing.T) {
	var task *Task
	synctest.Test(t, func(*testing.T) {
		task = Start(errors.ErrUnsupported, time.Second)
		task.Finish()
	})
	task.Wait()
	if len(graph.waiting) != 0 {
		t.Error("the wait is still in the graph")
	}
}
