package stress

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type ref = heapobject.Ref[node]

// A worker owns some variables, each beside its model.
//
// Any release can run a Deinit that panics or calls Goexit. So an operation changes
// the model before the variable, and defers the release of its temporaries.
type worker struct {
	*round
	*rand.Rand

	refs     [6]modelled[heapobject.Ref[node]]
	weaks    [3]modelled[weak.Ref[node]]
	unowneds [2]modelled[weak.Unowned[node]]
	arrays   [2]modelled[cow.Array[heapobject.Ref[node]]]
	parcels  [4]*parcel

	made                   []*life // and not yet seen dead by an audit
	failing                bool    // a callback of this step has panicked
	objects, panics, exits int64
}

type modelled[T any] struct {
	v    T
	life *life
}

// Each operation borrows an object, until it next changes one of the worker's refs.
var operations = []func(*worker, ref){
	(*worker).create, (*worker).create, (*worker).initialise, (*worker).strong, (*worker).strong,
	(*worker).share, (*worker).share, (*worker).cast, (*worker).countByHand,
	(*worker).weak, (*worker).weak, (*worker).unowned, (*worker).weakAny, (*worker).useCache,
	(*worker).array, (*worker).array, (*worker).iterate,
	(*worker).box, (*worker).closure, (*worker).buffer, (*worker).witness, (*worker).tree, (*worker).post,
	(*worker).bytes, (*worker).block, (*worker).pooled, (*worker).embeddedCounts,
	(*worker).once, (*worker).access, (*worker).property, (*worker).watch,
}

func (w *worker) step() {
	w.failing = false
	oneOf(w, operations)(w, w.some())
	want(!w.failing, "a callback's panic was swallowed")
}

// run calls f n times, and goes on in a new goroutine whenever one exits.
func (w *worker) run(n int, f func(*worker)) {
	for n > 0 {
		var wg sync.WaitGroup
		wg.Go(func() {
			for n > 0 {
				n--
				w.attempt(f)
			}
		})
		wg.Wait()
	}
}

func (w *worker) attempt(f func(*worker)) {
	returned := false
	defer func() {
		switch v := recover(); {
		case v == errPanic:
			w.panics++
		case v != nil:
			failf("panic: %v\n%s", v, debug.Stack())
		case !returned:
			w.exits++
		}
		wantEqual(len(exclusivity.Current().Open()), 0, "accesses left open")
	}()
	f(w)
	returned = true
}

// leave releases all that the worker owns.
func (w *worker) leave() {
	for i := range w.refs {
		w.run(1, func(*worker) { hold(&w.refs[i].life, nil); w.refs[i].v.Release() })
	}
	for i := range w.arrays {
		w.run(1, func(*worker) { w.arrays[i].life = nil; w.arrays[i].v.Release() })
	}
	for i := range w.weaks {
		w.weaks[i].life = nil
		w.weaks[i].v.Release()
	}
	for i := range w.unowneds {
		w.unowneds[i].life = nil
		w.unowneds[i].v.Release()
	}
	for i, p := range w.parcels {
		w.parcels[i] = nil
		w.run(1, func(*worker) { p.drop() })
	}
}

// clearShared releases all that the round owns.
func (w *worker) clearShared() {
	for i := range w.atomics {
		w.run(1, func(*worker) { w.atomics[i].Release() })
	}
	for i := range w.mail {
		w.run(1, func(*worker) { w.mail[i].Swap(nil).drop() })
	}
}

func oneOf[T any](w *worker, choices []T) T   { return *placeIn(w, choices) }
func placeIn[T any](w *worker, places []T) *T { return &places[w.IntN(len(places))] }

func (w *worker) oneIn(n int) bool { return w.IntN(n) == 0 }

// some borrows one of the worker's objects. It releases nothing.
//
//arc:borrowed
func (w *worker) some() ref {
	slot := placeIn(w, w.refs[:])
	if slot.v.IsNil() {
		slot.v = w.newLeaf()
		hold(&slot.life, lifeOf(slot.v))
	}
	wantEqual(lifeOf(slot.v), slot.life, "object in a variable")
	return slot.v
}

// keep consumes r, and releases whatever it replaces.
//
//arc:consumes r
func (w *worker) keep(r ref) {
	slot := placeIn(w, w.refs[:])
	hold(&slot.life, lifeOf(r))
	slot.v.Assign(r)
}

// A fault is how a callback ends.
type fault int

const (
	returns fault = iota
	yields
	refuses // returns an error, if it can
	panics
	exits
)

var (
	errPanic   = errors.New("injected panic")
	errDeinit  = errors.New("injected error of a deinit")
	errRefused = errors.New("injected error")
)

// fault picks something other than a plain return four times in n.
func (w *worker) fault(n int) fault {
	if f := fault(w.IntN(n)); f <= exits {
		return f
	}
	return returns
}

func (f fault) happen() {
	switch f {
	case yields:
		runtime.Gosched()
	case panics:
		panic(errPanic)
	case exits:
		runtime.Goexit()
	}
}

// mayFail is called by callbacks that run on the worker's goroutine.
func (w *worker) mayFail() { _ = w.mayRefuse() }

func (w *worker) mayRefuse() error {
	f := w.fault(12)
	w.failing = w.failing || f == panics
	if f.happen(); f == refuses {
		return errRefused
	}
	return nil
}
