package stress

import (
	"math/rand/v2"
	"runtime"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/weak"
)

// A mode says what observes a round. Only plain rounds keep to the fast paths.
type mode int

const (
	plain mode = iota
	checked
	watched
	profiled
)

// The two lengths have no common factor, so successive seeds give every pairing.
var (
	modes = []mode{plain, checked, plain, watched, plain, profiled, plain}
	crews = []int{1, 3, 8}
)

// A round is what its workers share.
type round struct {
	mode    mode
	workers []*worker

	atomics [3]heapobject.Atomic[node]
	cache   weak.Map[int, node]
	mail    [4]atomic.Pointer[parcel]
	counted atomic.Pointer[counted] // holds no count
	gate    atomic.Pointer[gate]
	pool    alloc.Pool[atomic.Bool]

	open             atomic.Int32 // things other than nodes that await their clean-up
	raised, reported atomic.Int32 // errors of deinits
}

const cacheKeys = 4

type tally struct{ steps, objects, audits, panics, exits, errors int64 }

func playRound(seed uint64, total *tally) {
	r := &round{mode: modes[seed%uint64(len(modes))]}
	for i := range crews[seed%uint64(len(crews))] {
		r.workers = append(r.workers, &worker{round: r, Rand: rand.New(rand.NewPCG(seed, uint64(i)))})
	}
	runtime.GOMAXPROCS([]int{2, 16, 4, 2}[seed/8%4])
	previous := heapobject.SetErrorHandler(r.report)
	defer func() { heapobject.SetErrorHandler(previous) }()
	if seed%5 == 0 {
		defer alloc.SetLimit(alloc.SetLimit(1 << 40))
	}
	stop := r.observe()

	phases, steps := 3, max(testutil.Scale(400), 80)
	if len(r.workers) == 1 { // a lone worker is audited after every step
		phases, steps = steps/2, 1
	} else if r.mode == checked {
		steps /= 4
	}
	for range phases {
		r.together(func(w *worker) { w.run(steps, (*worker).step) })
		r.audit()
		total.steps += int64(steps * len(r.workers))
		total.audits++
	}
	r.inspectGraph()
	r.together((*worker).leave)
	r.workers[0].clearShared()
	r.audit()
	stop()

	for _, w := range r.workers {
		wantEqual(len(w.made), 0, "objects left")
		total.objects += w.objects
		total.panics += w.panics
		total.exits += w.exits
	}
	total.errors += int64(r.raised.Load())
	wantEqual(r.open.Load(), 0, "clean-ups left")
	stats := alloc.ReadStats()
	wantEqual([2]int64{stats.Blocks, stats.Bytes}, [2]int64{}, "blocks and bytes left")
}

func (r *round) together(f func(*worker)) {
	var fs []func()
	for _, w := range r.workers {
		fs = append(fs, func() { f(w) })
	}
	testutil.Together(fs...)
}

// report takes what the error handler is given, and what Close returns.
func (r *round) report(err error) {
	switch e := err.(type) {
	case nil:
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			r.report(part)
		}
	case interface{ Unwrap() error }:
		r.report(e.Unwrap())
	default:
		if err == errDeinit {
			r.reported.Inc()
		} else if err != errPanic && err != errRefused {
			failf("reported: %v", err)
		}
	}
}

// observe starts what the mode asks for.
func (r *round) observe() (stop func()) {
	switch r.mode {
	case checked:
		var c check
		inspect.Check(&c)
		return c.cleanup
	case watched:
		var events [inspect.Free + 1]atomic.Int32
		stop := inspect.WatchNew[node](func(e inspect.Event) { events[e.Kind].Inc() })
		return func() {
			stop()
			var objects int64
			for _, w := range r.workers {
				objects += w.objects
			}
			for _, kind := range []inspect.EventKind{inspect.Alloc, inspect.Deinit, inspect.Deinited, inspect.Free} {
				wantEqual(int64(events[kind].Load()), objects, kind.String()+" events")
			}
		}
	case profiled:
		stop, err := inspect.StartProfile(inspect.Rates{Objects: 8, Bytes: 4096})
		wantIs(err, nil)
		return func() {
			wantEmptyProfiles()
			stop()
		}
	}
	return func() {}
}

// A check stands in for a subtest, whose name package testing would keep for good.
type check struct{ cleanup func() }

func (*check) Helper()                           {}
func (*check) Errorf(format string, args ...any) { failf(format, args...) }
func (c *check) Cleanup(f func())                { c.cleanup = f }
