package cow_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

type item struct {
	n    int
	live *int
}

type ref = heapobject.Ref[item]

func (i *item) Deinit() { *i.live-- }

func newItem(n int, live *int) ref {
	*live++
	return heapobject.New(item{n, live})
}

// matchSlices holds three arrays to three slices, through random operations.
func matchSlices[T any](t *rapid.T, wrap func(int) T, unwrap func(T) int) {
	var arrays [3]cow.Array[T]
	var models [3][]int
	defer heapobject.Destroy(&arrays)
	for step := range rapid.IntRange(0, 150).Draw(t, "steps") {
		which := rapid.IntRange(0, 2).Draw(t, "array")
		a, model := &arrays[which], &models[which]
		i := rapid.IntRange(0, len(*model)).Draw(t, "index")
		switch op := rapid.IntRange(0, 14).Draw(t, "op"); {
		case op == 0:
			from := rapid.IntRange(0, 2).Draw(t, "from")
			a.Assign(arrays[from].Retain())
			*model = slices.Clone(models[from])
		case op == 1:
			a.Insert(i, wrap(step))
			*model = slices.Insert(*model, i, step)
		case op == 2:
			if err := a.Reserve(rapid.IntRange(0, 100).Draw(t, "room")); err != nil {
				t.Fatal(err)
			}
		case op == 3 && len(*model) < 50:
			for v := range a.Values() { // must not see its own appends
				a.Append(heapobject.Copy(v))
			}
			*model = append(*model, *model...)
		case op == 4 && i < len(*model):
			a.Set(i, wrap(step))
			(*model)[i] = step
		case op == 5 && i < len(*model):
			a.Modify(i, func(v *T) { heapobject.Assign(v, wrap(unwrap(*v)+1)) })
			(*model)[i]++
		case op == 6 && i < len(*model):
			v := a.Remove(i)
			if unwrap(v) != (*model)[i] {
				t.Fatalf("removed %d", unwrap(v))
			}
			heapobject.Destroy(&v)
			*model = slices.Delete(*model, i, i+1)
		case op == 7 && i < len(*model):
			a.Swap(0, i)
			(*model)[0], (*model)[i] = (*model)[i], (*model)[0]
		case op == 8:
			a.SortFunc(func(x, y T) int { return unwrap(x)%3 - unwrap(y)%3 })
			slices.SortStableFunc(*model, func(x, y int) int { return x%3 - y%3 })
		case op == 9:
			a.RemoveFunc(func(v T) bool { return unwrap(v)%4 == i%4 })
			*model = slices.DeleteFunc(*model, func(v int) bool { return v%4 == i%4 })
		case op == 10:
			a.Assign(cow.Collect(a.Values()))
		default:
			a.Append(wrap(step))
			*model = append(*model, step)
		}
		for which, a := range arrays {
			got := make([]int, a.Len())
			for i := range got {
				got[i] = unwrap(a.At(i))
			}
			if !slices.Equal(models[which], got) {
				t.Fatal(cmp.Diff(models[which], got, cmpopts.EquateEmpty()))
			}
		}
	}
}

func TestArrayMatchesSlices(t *testing.T) {
	testutil.SeedRapid(t)
	testutil.Both(t, inspect.Check, rapid.MakeCheck(func(t *rapid.T) {
		live := 0
		matchSlices(t, func(n int) int { return n }, func(n int) int { return n })
		matchSlices(t, func(n int) ref { return newItem(n, &live) }, func(r ref) int { return r.Get().n })
		type big struct { // soon too large to pool
			refs [2]ref
			_    [4000]byte
		}
		matchSlices(t, func(n int) big { return big{refs: [2]ref{1: newItem(n, &live)}} }, func(b big) int { return b.refs[1].Get().n })
		if live != 0 {
			t.Fatalf("%d items are alive", live)
		}
	}))
}

func TestMisuseLosesNothing(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		live := 0
		a := cow.Of(newItem(1, &live))
		for _, c := range []struct {
			use  func()
			text string
		}{
			{func() { a.At(1) }, "Fatal error: Index out of range"},
			{func() { cow.Array[int]{}.At(0) }, "index 0 in a cow.Array of 0 int"},
			{func() { a.Set(-1, newItem(2, &live)) }, "Fatal error: Index out of range"},
			{func() { a.Modify(1, nil) }, "Fatal error: Index out of range"},
			{func() { a.Swap(0, 1) }, "Fatal error: Index out of range"},
			{func() { a.Remove(1) }, "Fatal error: Index out of range"},
			{func() { a.Insert(2, newItem(2, &live)) }, "Fatal error: Array index is out of range"},
			{func() { a.Insert(-1, newItem(2, &live)) }, "Fatal error: Negative Array index is out of range"},
		} {
			testutil.WantPanic(t, c.use, heapobject.ErrRange, c.text)
		}
		for _, use := range []func(){func() { a.At(0) }, func() { a.Len() }, func() { a.Append(ref{}) },
			func() { a.Retain() }, a.Release, func() { a.Assign(cow.Of(newItem(2, &live))) }} {
			testutil.WantPanic(t, func() { a.Modify(0, func(*ref) { use() }) }, cow.ErrOverlap, "Simultaneous accesses")
			testutil.WantPanic(t, func() { a.RemoveFunc(func(ref) bool { use(); return true }) }, cow.ErrOverlap)
		}
		for _, n := range []int{-1, math.MaxInt} {
			if err := a.Reserve(n); !errors.Is(err, alloc.ErrSize) {
				t.Errorf("Reserve(%d) = %v", n, err)
			}
		}
		if live != 1 || a.At(0).Get().n != 1 {
			t.Errorf("%d items are alive", live)
		}
		if err := a.Close(); err != nil || live != 0 {
			t.Errorf("%d items are alive: %v", live, err)
		}
	})
}

func TestPanicInALoopLosesNothing(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		live := 0
		numbers, objects := cow.Of(1), cow.Of(newItem(1, &live))
		defer numbers.Release()
		for _, loop := range []func(){
			func() { numbers.Values()(func(int) bool { panic(errors.ErrUnsupported) }) },
			func() { numbers.All()(func(int, int) bool { panic(errors.ErrUnsupported) }) },
			func() { objects.Values()(func(ref) bool { panic(errors.ErrUnsupported) }) },
			func() { objects.All()(func(int, ref) bool { panic(errors.ErrUnsupported) }) },
		} {
			testutil.WantPanic(t, loop, errors.ErrUnsupported)
		}
		numbers.Set(0, 2)
		if objects.Release(); live != 0 || numbers.At(0) != 2 {
			t.Errorf("%d items are alive, and the numbers are %v", live, numbers)
		}
	})
}

func TestOnlySharedWritesCopy(t *testing.T) {
	if race.Enabled {
		t.Skip("race builds reuse nothing")
	}
	var a cow.Array[int]
	defer a.Release()
	if n := testing.AllocsPerRun(1, func() {
		for i := range 1 << 20 {
			a.Append(i)
			a.Set(i/2, i)
		}
	}); n > 20 {
		t.Errorf("%v allocations", n)
	}
}

func TestGoroutinesWriteTheirOwnCopies(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		for range testutil.Scale(5000) {
			a := cow.Of(0, 0)
			write := func(own cow.Array[int], i int) func() {
				return func() {
					defer own.Release()
					if own.Set(i, 1); own.At(1-i) != 0 {
						t.Error("saw the other's write")
					}
				}
			}
			testutil.Together(write(a.Retain(), 0), write(a.Move(), 1))
		}
	})
}

func ExampleArray() {
	a := cow.Of(1, 2, 3)
	defer a.Release()
	b := a.Retain() // var b = a: nothing is copied yet
	defer b.Release()
	b.Set(0, 9) // copies
	b.Append(4) // does not
	fmt.Println(a, b)
	// Output: [1 2 3] [9 2 3 4]
}
