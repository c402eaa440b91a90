package stress

import (
	"runtime/pprof"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/refcount"
)

// watch starts to follow an object that other workers may be using.
func (w *worker) watch(r ref) {
	l, faulty := lifeOf(r), w.oneIn(4)
	if r.Equal(immortal) || w.oneIn(2) {
		return
	}
	var deinits atomic.Int32
	watcher := inspect.Watch(r, func(e inspect.Event) {
		if e.Kind == inspect.Deinit {
			want(deinits.Inc() == 1 && l.deinits.Load() == 0, "a deinit event came twice, or late")
		}
		if faulty {
			panic(errPanic)
		}
	})
	wantEqual(watcher.Snapshot().State, refcount.Live, "state of a held object")
	w.wrap(&parcel{release: watcher.Stop, verify: func() {
		want(l.deinits.Load() == 0 || deinits.Load() == 1, "a watcher missed the deinit")
	}})
}

// inspectGraph runs while no worker does.
func (r *round) inspectGraph() {
	ring := heapobject.New(branch{fruit: r.workers[0].some().Retain()})
	defer ring.Release()
	wantEqual(len(inspect.GraphOf(ring).Cycles()), 0, "cycles among nodes")

	ring.Get().left = ring.Retain()
	defer ring.Get().left.Release()
	graph := inspect.GraphOf(ring)
	wantEqual(len(graph.Cycles()), 1, "cycles of a ring")
	want(strings.Contains(graph.DOT(), "fruit") && strings.Contains(graph.Mermaid(), "fruit"), "a drawing lacks a field")
	if r.mode == checked {
		wantEqual(len(inspect.GraphOf().Cycles()), 1, "cycles under the check")
	}

	one, same, other := heapobject.New(1), heapobject.New(1), heapobject.New(2)
	defer one.Release()
	defer same.Release()
	defer other.Release()
	want(cmp.Equal(one, same, inspect.ByPayload()) && !cmp.Equal(one, other, inspect.ByPayload()), "ByPayload is wrong")
}

func wantEmptyProfiles() {
	for _, name := range []string{inspect.ObjectProfile, inspect.OffHeapProfile} {
		wantEqual(pprof.Lookup(name).Count(), 0, "samples left in "+name)
	}
}
