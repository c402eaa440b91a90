package exclusivity_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

const (
	read   = exclusivity.Read
	modify = exclusivity.Modify
)

func wantOpen(t *testing.T, n int) {
	t.Helper()
	if open := exclusivity.Current().Open(); len(open) != n {
		t.Fatalf("open accesses = %v, want %d", open, n)
	}
}

func TestKinds(t *testing.T) {
	var x int
	forms := map[string]func(exclusivity.Kind){
		"Begin":   func(k exclusivity.Kind) { exclusivity.Begin(&x, k).End() },
		"BeginIn": func(k exclusivity.Kind) { exclusivity.BeginIn(exclusivity.Current(), &x, k).End() },
		"BeginAt": func(k exclusivity.Kind) { exclusivity.BeginAt(exclusivity.Current(), &x, k, nil).End() },
		"With":    func(k exclusivity.Kind) { exclusivity.With(&x, k, func(*int) {}) },
		"Check":   func(k exclusivity.Kind) { exclusivity.Check(&x, k) },
	}
	for _, form := range forms {
		for _, first := range []exclusivity.Kind{read, modify} {
			for _, second := range []exclusivity.Kind{read, modify} {
				a := exclusivity.Begin(&x, first)
				if first == read && second == read {
					form(second)
				} else {
					testutil.WantPanic(t, func() { form(second) }, exclusivity.ErrConflict,
						fmt.Sprintf("Simultaneous accesses to %p, but modification requires exclusive access.\n", &x),
						fmt.Sprintf("Previous access (a %v)", first), fmt.Sprintf("Current access (a %v)", second), "type int")
				}
				wantOpen(t, 1)
				a.End()
				form(second)
				wantOpen(t, 0)
			}
		}
	}
}

func TestParts(t *testing.T) {
	var s struct {
		empty struct{}
		a, b  byte
		big   [1000]int
	}
	exclusivity.With(&s.a, modify, func(*byte) {
		exclusivity.Check(&s.b, modify)
		exclusivity.Check(&s.empty, modify)
		exclusivity.Check(&s.big, modify)
		testutil.WantPanic(t, func() { exclusivity.Check(&s, read) }, exclusivity.ErrConflict, "an overlapping uint8")
	})
	exclusivity.With(&s.big, read, func(*[1000]int) {
		testutil.WantPanic(t, func() { exclusivity.Check(&s.big[999], modify) }, exclusivity.ErrConflict)
	})
	exclusivity.With(&s.empty, modify, func(*struct{}) {
		exclusivity.Check(&s.empty, modify)
		exclusivity.Check(&s, modify)
	})
}

func TestMisuse(t *testing.T) {
	var x, y int
	set := exclusivity.Current()
	ended := exclusivity.Begin(&x, modify)
	ended.End()
	open := exclusivity.Begin(&y, modify) // takes the place that ended had
	elsewhere := func(f func()) func() {
		return func() {
			result := make(chan error)
			go func() { result <- testutil.Recover(f) }()
			panic(<-result)
		}
	}
	for _, c := range []struct {
		f    func()
		kind error
		text string
	}{
		{ended.End, exclusivity.ErrNotOpen, "already ended"},
		{func() { set.End(ended) }, exclusivity.ErrNotOpen, "already ended"},
		{exclusivity.Access{}.End, exclusivity.ErrNotOpen, "never begun"},
		{func() { set.End(exclusivity.Access{}) }, exclusivity.ErrNotOpen, "never begun"},
		{elsewhere(open.End), exclusivity.ErrWrongSet, "End on goroutine"},
		{elsewhere(func() { exclusivity.Current().End(open) }), exclusivity.ErrWrongSet, "other than the one"},
		{func() { exclusivity.Begin((*int)(nil), read) }, exclusivity.ErrNilVariable, "nil *int"},
		{func() { exclusivity.Check((*int)(nil), read) }, exclusivity.ErrNilVariable, "nil *int"},
	} {
		testutil.WantPanic(t, c.f, c.kind, c.text)
		wantOpen(t, 1)
	}
	open.End()
	wantOpen(t, 0)
}

func TestWithEndsOnPanicAndGoexit(t *testing.T) {
	var x int
	boom := errors.New("boom")
	testutil.WantPanic(t, func() { exclusivity.With(&x, modify, func(*int) { panic(boom) }) }, boom)
	wantOpen(t, 0)
	left := make(chan int)
	go func() {
		defer func() { left <- len(exclusivity.Current().Open()) }()
		exclusivity.With(&x, modify, func(*int) { runtime.Goexit() })
	}()
	if n := <-left; n != 0 {
		t.Errorf("%d accesses open after Goexit", n)
	}
}

// cells has variables of many sizes and alignments that overlap in many ways.
var cells [4096]byte

func beginAt[T any](set *exclusivity.AccessSet, offset int, kind exclusivity.Kind) exclusivity.Access {
	return exclusivity.BeginIn(set, (*T)(unsafe.Pointer(&cells[offset])), kind) // T is an array of bytes that fits
}

// TestAgainstModel compares a set with a plain list, at depths on both sides of
// the one where it starts to index its accesses.
func TestAgainstModel(t *testing.T) {
	testutil.SeedRapid(t)
	type span struct {
		Start, Size int
		Kind        exclusivity.Kind
	}
	begins := map[int]func(*exclusivity.AccessSet, int, exclusivity.Kind) exclusivity.Access{
		0: beginAt[[0]byte], 1: beginAt[[1]byte], 3: beginAt[[3]byte], 8: beginAt[[8]byte], 600: beginAt[[600]byte],
	}
	rapid.Check(t, func(t *rapid.T) {
		var set exclusivity.AccessSet
		var model []span
		var open, ended []exclusivity.Access
		endShare := rapid.IntRange(0, 5).Draw(t, "share")
		for range rapid.SampledFrom([]int{20, 300}).Draw(t, "steps") {
			if len(open) > 0 && rapid.Uint().Draw(t, "step")%10 < uint(endShare) {
				i := rapid.IntRange(0, len(open)-1).Draw(t, "end")
				set.End(open[i])
				ended = append(ended, open[i])
				open, model = append(open[:i], open[i+1:]...), append(model[:i], model[i+1:]...)
				continue
			}
			s := span{
				rapid.IntRange(0, 3000).Draw(t, "start") * 997 % 3000,
				rapid.SampledFrom([]int{1, 3, 8, 8, 0, 600}).Draw(t, "size"),
				exclusivity.Kind(rapid.Bool().Draw(t, "kind")),
			}
			want := false
			for _, m := range model {
				want = want || (m.Kind == modify || s.Kind == modify) && max(m.Start, s.Start) < min(m.Start+m.Size, s.Start+s.Size)
			}
			err := testutil.Recover(func() { open, model = append(open, begins[s.Size](&set, s.Start, s.Kind)), append(model, s) })
			if (err != nil) != want || want && !errors.Is(err, exclusivity.ErrConflict) {
				t.Fatalf("begin %v: %v, want a conflict: %t", s, err, want)
			}
		}
		for _, a := range ended {
			if err := testutil.Recover(a.End); !errors.Is(err, exclusivity.ErrNotOpen) {
				t.Fatalf("second End: %v", err)
			}
		}
		listed := []span{}
		for _, info := range set.Open() {
			listed = append(listed, span{int(info.Address - uintptr(unsafe.Pointer(&cells))), int(info.Type.Size()), info.Kind})
		}
		if diff := cmp.Diff(append([]span{}, model...), listed); diff != "" {
			t.Fatal(diff)
		}
	})
}

// With a search of every open access, this would take minutes.
func TestManyOpenAccesses(t *testing.T) {
	var set exclusivity.AccessSet
	var shared int
	vars := make([]int, testutil.Scale(100_000))
	before := testutil.HeapInUse()
	var open []exclusivity.Access
	for i := range vars {
		open = append(open, exclusivity.BeginIn(&set, &vars[i], modify), exclusivity.BeginIn(&set, &shared, read))
	}
	testutil.WantPanic(t, func() { exclusivity.BeginIn(&set, &vars[0], read) }, exclusivity.ErrConflict)
	testutil.WantPanic(t, func() { exclusivity.BeginIn(&set, &shared, modify) }, exclusivity.ErrConflict)
	for _, a := range open {
		set.End(a)
	}
	if held := testutil.HeapInUse() - before; held > 1<<20 {
		t.Errorf("an empty set holds %d bytes", held)
	}
	set.End(exclusivity.BeginIn(&set, &vars[0], modify))
}

type box[T any] struct{ _ T }

func TestNamesHaveNoImportPaths(t *testing.T) {
	const name = "exclusivity_test.box[exclusivity.Kind]"
	var b box[exclusivity.Kind]
	defer exclusivity.Begin(&b, modify).End()
	testutil.WantPanic(t, func() { exclusivity.Check(&b, read) }, exclusivity.ErrConflict, name)
	testutil.WantPanic(t, func() { exclusivity.Check((*box[exclusivity.Kind])(nil), read) }, exclusivity.ErrNilVariable, name)
	if got := exclusivity.Current().Open()[0].String(); !strings.Contains(got, name) {
		t.Errorf("%q lacks %q", got, name)
	}
}

func TestEndLetsGoOfTheVariable(t *testing.T) {
	p := new([64]byte)
	w := weak.Make(p)
	a := exclusivity.Begin(p, modify)
	if runtime.GC(); w.Value() == nil {
		t.Error("collected during an access")
	}
	a.End()
	if runtime.GC(); w.Value() != nil {
		t.Error("kept after the access")
	}
}

func TestNoAllocation(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops items under the race detector")
	}
	x, y, set := new(int), new(int), exclusivity.Current()
	if n := testing.AllocsPerRun(1000, func() {
		a, b := exclusivity.Begin(x, read), exclusivity.BeginIn(set, y, modify)
		exclusivity.With(x, read, func(*int) { exclusivity.Check(x, read) })
		a.End()
		set.End(b)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestInlining(t *testing.T) {
	testutil.WantInlined(t, `exclusivity\.Begin\[.*`, `exclusivity\.BeginIn\[.*`, `exclusivity\.Check\[.*`,
		`exclusivity\.Access\.End`, `exclusivity\.\(\*AccessSet\)\.End`, `exclusivity\.inlinePart`, `goroutine\.Caller\.Record`, `inlinedBegin`)
}
