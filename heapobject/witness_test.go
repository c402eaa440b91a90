package heapobject_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

type bundle struct {
	direct   probeRef
	weak     weak.Ref[probe]
	unowned  weak.Unowned[probe]
	array    [2]probeRef
	slice    []probeRef            `arc:"owned"`
	byName   map[string][]probeRef `arc:"owned"`
	nested   map[int]any           `arc:"owned"`
	next     *bundle               `arc:"owned"`
	dynamic  any                   `arc:"owned"`
	borrowed []probeRef            `arc:"-"`
	loose    *probeRef
}

const strongInBundle = 8

func newBundle(r probeRef) bundle {
	return bundle{
		direct: r.Retain(), weak: weak.Make(r), unowned: weak.MakeUnowned(r),
		array: [2]probeRef{1: r.Retain()}, slice: []probeRef{r.Retain(), {}, r.Retain()},
		byName: map[string][]probeRef{"a": {r.Retain()}, "b": nil},
		nested: map[int]any{1: map[int]probeRef{1: r.Retain()}, 2: "text", 3: nil},
		next:   &bundle{direct: r.Retain()}, dynamic: [1]probeRef{r.Retain()},
		borrowed: []probeRef{r}, loose: &r,
	}
}

func wantBundles(t *testing.T, r probeRef, n int) {
	t.Helper()
	if s := heapobject.Snapshot(r); s.Bits.Strong() != 1+n*strongInBundle || s.Bits.Unowned() != 1+n || s.Weak != int64(1+n) {
		t.Errorf("with %d bundles, the counts are %v", n, s)
	}
}

func TestWitnesses(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		r := newProbe(nil)
		defer r.Release()
		a := newBundle(r)
		b := heapobject.Copy(a)
		wantBundles(t, r, 2)
		heapobject.Destroy(&a)
		heapobject.Destroy(&a)
		wantBundles(t, r, 1)
		if !b.slice[2].Equal(r) || !b.byName["a"][0].Equal(r) || !b.next.direct.Equal(r) || b.nested[2] != "text" || a.next != nil {
			t.Error("the copy shared a container with the original")
		}
		heapobject.Assign(&b, heapobject.Copy(b))
		wantBundles(t, r, 1)
		holder := heapobject.New(b)
		holder.Release()
		wantBundles(t, r, 0)
	})
}

func TestFailedCopyTakesNoCount(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		r, gone := newProbe(nil), newProbe(nil)
		defer r.Release()
		b := newBundle(r)
		b.slice[1] = gone
		gone.Release()
		testutil.WantPanic(t, func() { heapobject.Copy(b) }, heapobject.ErrStale)
		wantBundles(t, r, 1)

		b.slice[1], b.nested[3] = probeRef{}, struct{ untagged []probeRef }{}
		testutil.WantPanic(t, func() { heapobject.Copy(b) }, metadata.ErrLayout)
		wantBundles(t, r, 1)
		testutil.WantPanic(t, func() { heapobject.Destroy(&b) }, metadata.ErrLayout)
		wantBundles(t, r, 0)
	})
}

func TestRingOfOwnedPointers(t *testing.T) {
	r := newProbe(nil)
	ring := &bundle{direct: r}
	ring.next = &bundle{next: ring}
	testutil.WantPanic(t, func() { heapobject.Copy(*ring) }, metadata.ErrLayout, "leads back to itself")
	heapobject.Destroy(ring)
	if state := heapobject.Snapshot(r).State; state != refcount.Dead {
		t.Errorf("the object is %v", state)
	}
}

func TestBoxes(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		a := heapobject.AllocBox(logged(&log, "shared"))
		b := a.Retain()
		if heapobject.MakeBoxUnique(&b) == heapobject.ProjectBox(a) || heapobject.MakeBoxUnique(&a) != heapobject.ProjectBox(a) {
			t.Error("only a shared box is to be copied")
		}
		a.Release()
		log.Want(t)
		b.Release()
		log.Want(t, "shared")

		testutil.WantPanic(t, func() {
			heapobject.NewClosure(logged(&log, "capture"), func(*probeRef) func() { panic(heapobject.ErrNil) })
		}, heapobject.ErrNil)
		log.Want(t, "capture")
	})
}
