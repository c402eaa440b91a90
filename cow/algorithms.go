package cow

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

// Collect returns an owned array with a copy of each value, like Swift's Array(sequence).
// The values are borrowed, as those of [Array.Values] are.
func Collect[T any](values iter.Seq[T]) Array[T] {
	var a Array[T]
	defer a.Release()
	w := object.ElementWitnessesFor[T]()
	for v := range values {
		if !w.Trivial {
			mustOwn(w, &v)
			v = object.Copy(w, v)
		}
		a.Append(v)
	}
	return a.Move()
}

// Swap exchanges elements i and j, like Swift's swapAt.
func (a *Array[T]) Swap(i, j int) {
	a.At(j) // checks the index
	elements := a.writableAt(i).elements
	elements[i], elements[j] = elements[j], elements[i]
}

// SortFunc sorts the elements by compare, which borrows them, and keeps equal ones in
// their order, like Swift's sort(by:). compare must not use the array, as in [Array.Modify].
func (a *Array[T]) SortFunc(compare func(x, y T) int) {
	if a.Len() > 1 {
		elements := a.writable(0).elements
		a.exclusively(func() { slices.SortStableFunc(elements, compare) }) // it only swaps, so a panic loses nothing
	}
}

// RemoveFunc takes out the elements that match and then releases them, in the order
// that Swift's removeAll(where:) does. The others keep their order. match borrows each
// element once, and must not use the array, as in [Array.Modify].
func (a *Array[T]) RemoveFunc(match func(T) bool) {
	if a.Len() == 0 {
		return
	}
	s, kept := a.writable(0), 0
	a.exclusively(func() {
		for i, v := range s.elements {
			if !match(v) {
				s.elements[kept], s.elements[i] = v, s.elements[kept]
				kept++
			}
		}
	})
	var removed []T // apart from the array, which their Deinits may use
	if !s.trivial {
		removed = slices.Clone(s.elements[kept:])
	}
	s.elements = slices.Delete(s.elements, kept, len(s.elements))
	object.DestroyValues(&s.kind.Layout, unsafe.Pointer(unsafe.SliceData(removed)), len(removed))
}
