package stress

import (
	"slices"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
)

// A gate is an initialisation that the workers race to.
type gate struct {
	get     func()
	failure error // of every get that returns
	runs    atomic.Int32
}

func (w *worker) newGate() *gate {
	const value = 7
	g, end := new(gate), w.fault(6)
	g.failure = map[fault]error{refuses: once.ErrRecursive, panics: errPanic, exits: once.ErrAbandoned}[end]
	initial := func() int {
		wantEqual(g.runs.Inc(), 1, "runs of an initialiser")
		yields.happen()
		if end.happen(); end == refuses {
			g.get()
		}
		return value
	}
	var get func() int
	switch w.IntN(3) {
	case 0:
		var token once.Token
		var n int
		get = func() int { token.Do(func() { n = initial() }); return n }
	case 1:
		lazy := once.NewLazy(initial)
		get = func() int { return *lazy.Addr() }
	case 2:
		get = property.Static(initial).Get
	}
	g.get = func() { wantEqual(get(), value, "initialised value") }
	return g
}

func (w *worker) once(ref) {
	g := w.gate.Load()
	if g == nil || w.oneIn(3) {
		g = w.newGate()
		w.gate.Store(g)
	}
	wantTrap(g.failure, g.get)
	wantEqual(g.runs.Load(), 1, "runs of an initialiser")
}

// variables are shared, since no goroutine sees the accesses of another.
var variables [4]int

// An access is the model of an open one. An index of -1 stands for the whole array.
type access struct {
	index int
	kind  exclusivity.Kind
}

func (a access) conflicts(b access) bool {
	return (a.index == b.index || a.index < 0 || b.index < 0) && (a.kind == exclusivity.Modify || b.kind == exclusivity.Modify)
}

func (w *worker) access(ref) { w.nest(nil) }

// nest tries one more access inside those that are open.
func (w *worker) nest(open []access) {
	wantEqual(len(exclusivity.Current().Open()), len(open), "open accesses")
	if w.oneIn(6) {
		w.mayFail()
		return
	}
	if a := (access{w.IntN(len(variables)+1) - 1, exclusivity.Kind(w.oneIn(4))}); a.index < 0 {
		nestAt(w, &variables, a, open)
	} else {
		nestAt(w, &variables[a.index], a, open)
	}
}

func nestAt[T any](w *worker, p *T, a access, open []access) {
	var own exclusivity.AccessSet
	own.End(exclusivity.BeginIn(&own, p, exclusivity.Modify)) // conflicts with no other set
	if slices.ContainsFunc(open, a.conflicts) {
		wantTrap(exclusivity.ErrConflict, oneOf(w, []func(){
			func() { exclusivity.Check(p, a.kind) },
			func() { exclusivity.Begin(p, a.kind) },
			func() { exclusivity.With(p, a.kind, func(*T) {}) },
		}))
		w.nest(open)
		return
	}
	exclusivity.Check(p, a.kind)
	switch set := exclusivity.Current(); w.IntN(4) {
	case 0:
		defer exclusivity.Begin(p, a.kind).End()
		w.nest(append(open, a))
	case 1:
		defer set.End(exclusivity.BeginIn(set, p, a.kind))
		w.nest(append(open, a))
	case 2:
		exclusivity.With(p, a.kind, func(*T) { w.nest(append(open, a)) })
	case 3:
		ended := exclusivity.Begin(p, a.kind)
		if w.oneIn(8) {
			testutil.Together(func() { wantTrap(exclusivity.ErrWrongSet, ended.End) })
		}
		ended.End()
		wantTrap(exclusivity.ErrNotOpen, ended.End)
	}
}
