// Package waits lets one goroutine wait for another's work, and refuses a wait
// that could never end. It keeps one waits-for graph, which package once and every
// weak.Map share, so that it sees a cycle through any mix of them.
package waits

import (
	"container/list"
	"errors"
	"fmt"
	"strings"
	"sync"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// A Task is work that one goroutine does, and that others may wait for.
type Task struct {
	kind      error
	name      fmt.Stringer
	goroutine int64
	place     *list.Element // in running
	finished  atomic.Bool
	// Unlike a channel or a sync.Cond, a WaitGroup may be waited for from both
	// inside and outside the testing/synctest bubble of the goroutine that adds to it.
	done sync.WaitGroup
}

// running lists the unfinished tasks, oldest first, so that a cycle can name those
// that nobody waits for. It is split by goroutine, to spread the locking.
var running [64]taskList

type taskList struct {
	sync.Mutex
	list.List
}

func (t *Task) list() *taskList { return &running[t.goroutine%int64(len(running))] }

// graph holds the task that each goroutine waits for. A wait that would close a
// cycle is refused, so every path through it ends.
var graph = struct {
	sync.Mutex
	waiting map[int64]*Task
}{waiting: map[int64]*Task{}}

// Start begins a task, which the calling goroutine must finish. The panic for a
// cycle through it matches kind, and calls it name.
func Start(kind error, name fmt.Stringer) *Task {
	t := &Task{kind: kind, name: name, goroutine: goroutine.ID()}
	t.done.Add(1)
	l := t.list()
	l.Lock()
	defer l.Unlock()
	t.place = l.PushBack(t)
	return t
}

// Finish ends the task. It happens before every return from Wait.
func (t *Task) Finish() {
	l := t.list()
	l.Lock()
	l.Remove(t.place)
	l.Unlock()
	t.finished.Store(true)
	t.done.Done()
}

// Wait returns once t has finished. It panics if t needs the calling goroutine.
func (t *Task) Wait() {
	self := goroutine.ID()
	if cycle := beginWait(self, t); cycle != nil {
		panic(describe(cycle))
	}
	t.block()
	graph.Lock()
	defer graph.Unlock()
	delete(graph.waiting, self)
}

func (t *Task) block() {
	// Outside a bubble, Go 1.26's Wait panics if the group is already done and belongs to one.
	defer func() {
		if t.finished.Load() {
			_ = recover()
		}
	}()
	t.done.Wait()
}

// beginWait records that the goroutine self waits for t, or else returns the tasks
// that lead from t back to self.
func beginWait(self int64, t *Task) (cycle []*Task) {
	graph.Lock()
	defer graph.Unlock()
	for next := t; next != nil && !next.finished.Load(); next = graph.waiting[next.goroutine] {
		if cycle = append(cycle, next); next.goroutine == self {
			return cycle
		}
	}
	graph.waiting[self] = t
	return nil
}

// describe holds no lock while it formats a name, which may run a user's code. The
// tasks cannot finish meanwhile, since they all wait for its caller.
func describe(cycle []*Task) error {
	var kinds []error
	var steps []string
	for _, awaited := range cycle {
		for _, t := range awaited.withInner() {
			kinds = append(kinds, t.kind)
			steps = append(steps, fmt.Sprintf("%v on goroutine %d", t.name, t.goroutine))
		}
	}
	return trap.New(errors.Join(kinds...), "%v, which could never finish:\n\t%s",
		kinds[0], strings.Join(append(steps, steps[0]), "\n\tneeds "))
}

// withInner returns t, and the unfinished tasks that its goroutine started later.
func (t *Task) withInner() (tasks []*Task) {
	l := t.list()
	l.Lock()
	defer l.Unlock()
	for e := t.place; e != nil; e = e.Next() {
		if inner := e.Value.(*Task); inner.goroutine == t.goroutine {
			tasks = append(tasks, inner)
		}
	}
	return tasks
}
