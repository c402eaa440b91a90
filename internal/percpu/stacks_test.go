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

// After a rise in GOMAXPROCS, a row is too short for the new Ps. Here it has no stack,
// and what lies beyond it looks like stacks with items and room.
func TestTryStaysInsideAShortRow(t *testing.T) {
	beyond := make([]Stack, 1+256)
	for i := range beyond[1:] {
		beyond[1+i].Items = append(make([]unsafe.Pointer, 0, 2), unsafe.Pointer(t))
	}
	s := Stacks{row: unsafe.Pointer(&beyond[0])}
	if s.TryPop() != nil || s.TryPush(unsafe.Pointer(t)) {
		t.Error("used a stack beyond the row")
	}
}
