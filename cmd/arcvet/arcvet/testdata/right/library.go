package right

import (
	"slices"
	"sync"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
)

func deleteSome(all []Ref) []Ref {
	return slices.DeleteFunc(all, func(r Ref) bool {
		if r.Get().N > 0 {
			return false
		}
		r.Release()
		return true
	})
}

func takenOnlyIfTrue() {
	take := func(r Ref) bool {
		if Try() != nil {
			return false
		}
		r.Release()
		return true
	}
	if r := New(); !take(r) {
		r.Release()
	}
}

func reserveFails(n int) (cow.Array[int], error) {
	var a cow.Array[int]
	if err := a.Reserve(n); err != nil {
		return cow.Array[int]{}, err
	}
	a.Append(1)
	return a, nil
}

var singleton = sync.OnceValue(New)

func singletons() {
	Use(singleton())
	Use(Default())
}

type subItem struct{ Item }

func superIsBorrowed(self heapobject.Ref[subItem]) Ref {
	Use(heapobject.Super[Item](self))
	return heapobject.Super[Item](self).Retain()
}

func closedSlot() error {
	var slot heapobject.Atomic[Item]
	slot.Store(New())
	return slot.Close()
}
