package once

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// graph records which goroutine runs each unfinished initialiser, and which token
// each goroutine waits for. A wait that would close a cycle is refused, so it has
// none, and every path through it ends.
var graph = struct {
	sync.Mutex
	workers map[int64]*worker // by goroutine id
	runners map[*Token]*worker
}{workers: map[int64]*worker{}, runners: map[*Token]*worker{}}

// A worker is a goroutine that is inside Token.run.
type worker struct {
	id      int64
	running []job // outermost first; each needs the next
	waiting *Token
}

type job struct {
	token *Token
	name  name
}

// A name identifies an initialiser in messages.
type name struct {
	code   uintptr
	result reflect.Type // nil for a Token's
}

func (n name) String() string {
	s := "the initialiser"
	if n.result != nil {
		s += " of " + names.Type(n.result)
	}
	if f := runtime.FuncForPC(n.code); f != nil {
		file, line := f.FileLine(n.code)
		s += fmt.Sprintf(" (%s, %s:%d)", path.Base(f.Name()), file, line)
	}
	return s
}

// await records that the calling goroutine is about to wait for t, or panics if
// that wait could never end.
func await(t *Token) *worker {
	id := goroutine.ID()
	graph.Lock()
	defer graph.Unlock()
	self := graph.workers[id]
	if self == nil {
		self = &worker{id: id}
		graph.workers[id] = self
	}
	for w := graph.runners[t]; w != nil; w = graph.runners[w.waiting] {
		if w == self {
			panic(self.cycle(t))
		}
	}
	self.waiting = t
	return self
}

// start records that w runs t's initialiser instead of waiting for it.
func (w *worker) start(t *Token, n name) {
	graph.Lock()
	defer graph.Unlock()
	w.waiting, w.running = nil, append(w.running, job{t, n})
	graph.runners[t] = w
}

// leave undoes await, and start if it was called.
func (w *worker) leave(t *Token) {
	graph.Lock()
	defer graph.Unlock()
	w.waiting = nil
	if graph.runners[t] == w {
		delete(graph.runners, t)
		w.running = w.running[:len(w.running)-1]
	}
	if len(w.running) == 0 {
		delete(graph.workers, w.id)
	}
}

// cycle describes the path from t back to w.
func (w *worker) cycle(t *Token) error {
	var steps []string
	for {
		runner := graph.runners[t]
		first := slices.IndexFunc(runner.running, func(j job) bool { return j.token == t })
		for _, j := range runner.running[first:] {
			steps = append(steps, fmt.Sprintf("%v on goroutine %d", j.name, runner.id))
		}
		if runner == w {
			return trap.New(ErrRecursive, "recursive initialisation, which could never finish:\n\t%s",
				strings.Join(append(steps, steps[0]), "\n\tneeds "))
		}
		t = runner.waiting
	}
}
