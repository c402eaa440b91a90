package heapobject_test

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

// A probe runs a function as its deinit.
type probe struct {
	deinit func(self probeRef) error
	held   [2]heapobject.Any[any]
}

type probeRef = heapobject.Ref[probe]

func (p *probe) Deinit(self probeRef) error {
	if p.deinit == nil {
		return nil
	}
	return p.deinit(self)
}

// newProbe consumes held.
func newProbe(deinit func(probeRef) error, held ...probeRef) probeRef {
	p := probe{deinit: deinit}
	for i, r := range held {
		p.held[i] = heapobject.ToAny[any](r)
	}
	return heapobject.New(p)
}

func logged(log *testutil.Log, name string, held ...probeRef) probeRef {
	return newProbe(func(probeRef) error { log.Add(name); return nil }, held...)
}

func strong[H heapobject.Handle](h H) int { return heapobject.Snapshot(h).Bits.Strong() }

func TestOwnership(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		a := logged(&log, "a")
		b := a.Retain()
		if a.IsUnique() || !a.Equal(b) {
			t.Error("two handles to one object")
		}
		a.Release()
		a.Release()
		c := b.Move()
		if !a.IsNil() || !b.IsNil() || !a.Equal(b) || !c.IsUnique() || a.IsUnique() || !a.Retain().IsNil() {
			t.Error("Release and Move must empty their variables")
		}
		c.Assign(c.Retain())
		c.Assign(c.Move())
		log.Want(t)
		c.Assign(newProbe(func(probeRef) error {
			log.Add("sees the new value: " + map[bool]string{true: "yes"}[c.IsNil()])
			return nil
		}))
		log.Want(t, "a")
		c.Assign(probeRef{})
		log.Want(t, "sees the new value: yes")
	})
}

func TestStaleHandleLeavesItsSuccessorAlone(t *testing.T) {
	type cell struct{ n int }
	type ref = heapobject.Ref[cell]
	uses := map[string]func(ref){
		"Get":              func(r ref) { r.Get() },
		"Retain":           func(r ref) { r.Retain() },
		"Release":          func(r ref) { r.Release() },
		"Close":            func(r ref) { t.Error(r.Close()) },
		"IsUnique":         func(r ref) { r.IsUnique() },
		"RetainN":          func(r ref) { heapobject.RetainN(r, 2) },
		"ReleaseN":         func(r ref) { heapobject.ReleaseN(r, 1) },
		"RetainNonatomic":  func(r ref) { heapobject.RetainNonatomic(r) },
		"ReleaseNonatomic": func(r ref) { heapobject.ReleaseNonatomic(&r) },
		"TryRetain":        func(r ref) { heapobject.TryRetain(r) },
		"Copy":             func(r ref) { heapobject.Copy([2]ref{r}) },
		"Destroy":          func(r ref) { heapobject.Destroy(&[2]ref{r}) },
		"Store":            func(r ref) { new(heapobject.Atomic[cell]).Store(r) },
		"Is":               func(r ref) { heapobject.Is[cell](r) },
		"weak.Make":        func(r ref) { weak.Make(r) },
		"MakeUnowned":      func(r ref) { weak.MakeUnowned(r) },
	}
	lives := map[string]func(ref) func(){
		"plain":   func(ref) func() { return func() {} },
		"weak":    func(r ref) func() { w := weak.Make(r); return w.Release },
		"unowned": func(r ref) func() { u := weak.MakeUnowned(r); return u.Release },
	}
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		for life, observe := range lives {
			for name, use := range uses {
				t.Run(life+"/"+name, func(t *testing.T) {
					r := heapobject.New(cell{1})
					defer observe(r)()
					second := r.Retain()
					stale := []ref{r, second}
					second.Release()
					r.Release()
					successor := heapobject.New(cell{2})
					defer successor.Release()
					for _, s := range stale {
						testutil.WantPanic(t, func() { use(s) }, heapobject.ErrStale, "heapobject_test.cell")
						if successor.Equal(s) {
							t.Error("a stale handle equals the new successor's")
						}
					}
					if got := heapobject.Snapshot(successor); got.Bits != refcount.Initial || got.HasSideTable || successor.Get().n != 2 {
						t.Errorf("the new successor is %v", got)
					}
				})
			}
		}
	})
}

func TestMisuse(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		testutil.WantPanic(t, func() { probeRef{}.Get() }, heapobject.ErrNil, "found nil", "heapobject_test.probe")

		r := newProbe(nil)
		defer r.Release()
		testutil.WantPanic(t, func() { heapobject.RetainN(r, -1) }, heapobject.ErrRange)
		testutil.WantPanic(t, func() { heapobject.ReleaseN(r, 2) }, refcount.ErrOverRelease, "heapobject_test.probe")
		for range 2 { // inline, then in a side table
			heapobject.RetainN(r, refcount.MaxStrong-1)
			testutil.WantPanic(t, func() { r.Retain() }, refcount.ErrOverflow, "retained too many times", "heapobject_test.probe")
			testutil.WantPanic(t, func() { heapobject.RetainNonatomic(r) }, refcount.ErrOverflow)
			heapobject.ReleaseN(r, refcount.MaxStrong-1)
			w := weak.Make(r)
			w.Release()
		}
		if !r.IsUnique() {
			t.Errorf("faults left %v", heapobject.Snapshot(r))
		}

		var log testutil.Log
		releasesSelf := newProbe(func(self probeRef) error { self.Release(); return nil }, logged(&log, "field"))
		testutil.WantPanic(t, releasesSelf.Release, refcount.ErrOverRelease)
		log.Want(t, "field")

		var escaped probeRef
		ghost := newProbe(nil, newProbe(func(self probeRef) error { escaped = self.Retain(); return nil }), logged(&log, "sibling"))
		testutil.WantPanic(t, ghost.Release, heapobject.ErrEscaped, "of class probe deallocated with non-zero retain count 2")
		log.Want(t, "sibling")
		testutil.WantPanic(t, func() { escaped.Get() }, heapobject.ErrStale)
	})
}

func TestInit(t *testing.T) {
	failure, late := errors.New("failure"), errors.New("late")
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		build := func(initialized bool, end func() error) (probeRef, error) {
			return heapobject.Init(func(self probeRef) error {
				self.Get().deinit = func(probeRef) error { log.Add("deinit"); return late }
				self.Get().held[1] = heapobject.ToAny[any](logged(&log, "field"))
				if initialized {
					heapobject.Initialized(self)
				}
				return end()
			})
		}

		if r, err := build(false, func() error { return failure }); err != failure || !r.IsNil() {
			t.Errorf("error = %v", err)
		}
		log.Want(t, "field")
		if _, err := build(true, func() error { return failure }); !errors.Is(err, failure) || !errors.Is(err, late) {
			t.Errorf("error = %v", err)
		}
		log.Want(t, "deinit", "field")
		testutil.WantPanic(t, func() { t.Error(build(false, func() error { panic(failure) })) }, failure)
		log.Want(t, "field")
		testutil.Together(func() { t.Error(build(false, goexit)) })
		log.Want(t, "field")

		for _, initialized := range []bool{false, true} {
			r, err := build(initialized, func() error { return nil })
			if err != nil || !r.IsUnique() || !errors.Is(r.Close(), late) {
				t.Errorf("error = %v", err)
			}
			log.Want(t, "deinit", "field")
		}

		raw := heapobject.AllocObject[probe](metadata.Of[probe]())
		*raw.Get() = probe{deinit: func(probeRef) error { panic("ran") }}
		raw.Get().held[0] = heapobject.ToAny[any](logged(&log, "field"))
		heapobject.DeallocClassInstance(&raw)
		log.Want(t, "field")
	})
}

func TestReusedMemoryIsZero(t *testing.T) {
	type mixed struct {
		n int
		s string
	}
	for i := range 10 {
		r, err := heapobject.Init(func(self heapobject.Ref[mixed]) error {
			if got := *self.Get(); got != (mixed{}) {
				t.Errorf("a new object holds %v", got)
			}
			*self.Get() = mixed{1, "x"}
			return nil
		})
		if i%2 == 0 {
			u := weak.MakeUnowned(r)
			u.Release()
			w := weak.Make(r)
			w.Release()
		}
		if err = errors.Join(err, r.Close()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("race builds reuse nothing")
	}
	target := heapobject.New(0)
	defer target.Release()
	w, u := weak.Make(target), weak.MakeUnowned(target)
	defer w.Release()
	defer u.Release()
	for name, f := range map[string]func(){
		"New":    func() { r := heapobject.New(document{}); r.Release() },
		"nested": func() { r := heapobject.New(document{Self: heapobject.New(document{})}); r.Release() },
		"Init": func() {
			r, _ := heapobject.Init(func(heapobject.Ref[spark]) error { return nil })
			r.Release()
		},
		"Retain":  func() { r := target.Retain(); r.Release() },
		"Load":    func() { r, _ := w.Load(); r.Release() },
		"With":    func() { n := 0; w.With(func(*int) { n++ }) },
		"Unowned": func() { r := u.Load(); r.Release() },
		"Copy":    func() { v := heapobject.Copy([2]heapobject.Ref[int]{target, target}); heapobject.Destroy(&v) },
		"weak freed": func() {
			r := heapobject.New(document{})
			u := weak.MakeUnowned(r)
			r.Release()
			u.Release()
		},
	} {
		if n := testing.AllocsPerRun(1000, f); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func TestSizes(t *testing.T) {
	if header, handle := metadata.Of[struct{}]().Size(), unsafe.Sizeof(probeRef{}); header > 32 || handle > 16 {
		t.Errorf("a header has %d bytes, and a handle %d", header, handle)
	}
}
