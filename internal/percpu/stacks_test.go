package percpu

import (
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"
)

// withRow returns stacks that have room for n indexes.
func withRow(n int) *Stacks {
	row := make([]Stack, 1+n)
	row[0].count = n
	return &Stacks{unsafe.Pointer(&row[0])}
}

func TestAtStaysInsideTheRow(t *testing.T) {
	s := withRow(2)
	if s.At(0) == &none || s.At(1) == &none || s.At(0) == s.At(1) {
		t.Error("an index inside the row has no stack of its own")
	}
	if s.At(2) != &none || new(Stacks).At(0) != &none {
		t.Error("an index past the row has a stack")
	}
}

// A row that is too short is what a rise in GOMAXPROCS leaves.
func TestPinReplacesAShortRow(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	s := withRow(0)
	stack, index := s.Pin()
	Unpin(index)
	if stack == &none || stack != s.At(index) || !s.Row().Has(runtime.GOMAXPROCS(0)-1) {
		t.Errorf("index %d has no stack, or the row has only %d", index, s.Row().count)
	}
}

func TestPushAllTakesWhatFits(t *testing.T) {
	var a, b, c int
	items := []unsafe.Pointer{unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&c)}
	s := Stack{Items: make([]unsafe.Pointer, 1, 3)}
	if n := s.PushAll(items); n != 2 || s.CanPush() || s.PushAll(items) != 0 {
		t.Errorf("pushed %d, want 2 and then no more", n)
	}
	if s.Pop() != items[1] || s.Pop() != items[0] {
		t.Error("popped other items")
	}
}
