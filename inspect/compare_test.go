package inspect_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

func TestByPayload(t *testing.T) {
	type record struct {
		Next  heapobject.Ref[record]
		Prev  weak.Ref[record]
		Value heapobject.Any[any]
		List  cow.Array[ref]
		Slot  heapobject.Atomic[heapobject.Bytes]
		Count property.Stored[int]
	}
	build := func(change func(*record)) heapobject.Ref[record] {
		a := heapobject.New(record{Value: heapobject.ToAny[any](heapobject.New(1)), List: cow.Of(heapobject.New(node{N: 1}))})
		a.Get().Slot.Store(heapobject.WrapBytes([]byte("a"), nil))
		a.Get().Next = heapobject.New(record{Next: a.Retain(), Prev: weak.Make(a)})
		change(a.Get())
		return a
	}
	want := build(func(*record) {})
	if diff := cmp.Diff(want, build(func(*record) {}), inspect.ByPayload()); diff != "" {
		t.Error(diff)
	}
	for name, change := range map[string]func(*record){
		"Prev":  func(r *record) { r.Next.Get().Prev.Release() },
		"Next":  func(r *record) { r.Next.Get().Next.Release() },
		"Value": func(r *record) { r.Value.Assign(heapobject.ToAny[any](heapobject.New(1.0))) },
		"List":  func(r *record) { r.List.At(0).Get().N = 2 },
		"Slot":  func(r *record) { r.Slot.Store(heapobject.WrapBytes([]byte("b"), nil)) },
		"Count": func(r *record) { r.Count.Set(1) },
	} {
		if got := build(change); cmp.Equal(want, got, inspect.ByPayload()) || !strings.Contains(cmp.Diff(want, got, inspect.ByPayload()), name) {
			t.Errorf("a change to %s is not shown", name)
		}
	}
}

// wantEqualOnlyIfSame compares what build makes of 0 with itself, and with what it makes of 1.
func wantEqualOnlyIfSame[T any](t *testing.T, build func(n int) T) {
	t.Helper()
	if !cmp.Equal(build(0), build(0), inspect.ByPayload()) {
		t.Error("equal values differ")
	}
	if cmp.Equal(build(0), build(1), inspect.ByPayload()) {
		t.Error("different values are equal")
	}
}

// nest wraps a node that holds n, depth times.
func nest(n, depth int, wrap func(ref) node) ref {
	r := heapobject.New(node{N: n})
	for range depth {
		r = heapobject.New(wrap(r))
	}
	return r
}

func TestByPayloadOnDeepValues(t *testing.T) {
	link := func(r ref) node { return node{Left: r} }
	t.Run("list", func(t *testing.T) {
		wantEqualOnlyIfSame(t, func(n int) ref { return nest(n, testutil.Scale(20_000), link) })
	})
	t.Run("lists in a slice", func(t *testing.T) {
		wantEqualOnlyIfSame(t, func(n int) []ref { return []ref{nest(5, 500, link), nest(n, 500, link), nest(6, 500, link)} })
	})
	t.Run("ring", func(t *testing.T) {
		wantEqualOnlyIfSame(t, func(n int) ref {
			tail := heapobject.New(node{N: n})
			tail.Get().Left = tail
			for range 700 {
				tail.Get().Left = heapobject.New(node{Left: tail.Get().Left})
			}
			return tail.Get().Left
		})
	})
	t.Run("shared children", func(t *testing.T) {
		wantEqualOnlyIfSame(t, func(n int) ref { return nest(n, 500, func(r ref) node { return node{Left: r, Right: r.Retain()} }) })
	})
	t.Run("arrays", func(t *testing.T) {
		type tree struct {
			N        int
			Children cow.Array[heapobject.Ref[tree]]
		}
		wantEqualOnlyIfSame(t, func(n int) heapobject.Ref[tree] {
			r := heapobject.New(tree{N: n})
			for range 500 {
				r = heapobject.New(tree{Children: cow.Of(r)})
			}
			return r
		})
	})
	t.Run("other options", func(t *testing.T) {
		build := func(n int) ref {
			return nest(0, 500, func(r ref) node { return node{Left: r, Right: heapobject.New(node{N: n})} })
		}
		if diff := cmp.Diff(build(0), build(1), inspect.ByPayload(), cmpopts.IgnoreFields(node{}, "Right")); diff != "" {
			t.Errorf("%.500s", diff)
		}
	})
}

func TestByPayloadOnDictionariesAndAny(t *testing.T) {
	order := []int{1, 2, 3}
	nextOrder := func() []int { order = append(order[1:], order[0]); return order }
	wantEqualOnlyIfSame(t, func(n int) (d cow.Dictionary[int, ref]) {
		for _, k := range nextOrder() {
			d.Set(k, heapobject.New(node{N: k * n}))
		}
		return d
	})
	wantEqualOnlyIfSame(t, func(n int) (d cow.Dictionary[ref, int]) {
		for _, k := range nextOrder() {
			d.Set(heapobject.New(node{N: k / 2}), k+n)
		}
		return d
	})
	wantEqualOnlyIfSame(t, func(n int) heapobject.AnyValue { return heapobject.ToAnyValue(heapobject.New(n)) })

	var empty, emptied cow.Dictionary[int, int]
	emptied.Set(1, 1)
	if emptied.Remove(1); !cmp.Equal(empty, emptied, inspect.ByPayload()) {
		t.Error("empty dictionaries differ")
	}
}
