package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

var propertySink int

func propertyBump(n *int) { *n++ }

// propertyRows runs a property's three loops.
func propertyRows(b *testing.B, get, set, modify func(n int)) {
	b.Run("Get", func(b *testing.B) { get(b.N) })
	b.Run("Set", func(b *testing.B) { set(b.N) })
	b.Run("Modify", func(b *testing.B) { modify(b.N) })
}

func BenchmarkPropertyStored(b *testing.B) {
	p := new(property.Stored[int])
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(i)
		}
	}, func(n int) {
		for range n {
			p.Modify(propertyBump)
		}
	})
}

func BenchmarkPropertyStoredHandle(b *testing.B) {
	r := heapobject.New(1)
	defer r.Release()
	p := new(property.MakeStored(r.Retain()))
	defer heapobject.Destroy(p)
	propertyRows(b, func(n int) {
		for range n {
			v := p.Get()
			v.Release()
		}
	}, func(n int) {
		for range n {
			p.Set(r.Retain())
		}
	}, func(n int) {
		for range n {
			p.Modify(func(v *heapobject.Ref[int]) { *v.Get()++ })
		}
	})
}

func BenchmarkPropertyStatic(b *testing.B) {
	p := property.Static(func() int { return 1 })
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(i)
		}
	}, func(n int) {
		for range n {
			p.Modify(propertyBump)
		}
	})
}

func BenchmarkPropertyDidSet(b *testing.B) {
	p := new(property.MakeObserved(1, property.Observers[*int, int]{DidSet: propertyBump}))
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(&propertySink, i)
		}
	}, func(n int) {
		for range n {
			p.Modify(&propertySink, propertyBump)
		}
	})
}

func BenchmarkPropertyWillSetDidSetOld(b *testing.B) {
	add := func(sum *int, v int) { *sum += v }
	p := new(property.MakeObserved(1, property.Observers[*int, int]{WillSet: add, DidSetOld: add}))
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(&propertySink, i)
		}
	}, func(n int) {
		for range n {
			p.Modify(&propertySink, propertyBump)
		}
	})
}

func BenchmarkPropertyObservedStatic(b *testing.B) {
	p := property.ObservedStatic(func() int { return 1 },
		property.Observers[*property.Global[int], int]{DidSet: func(*property.Global[int]) { propertySink++ }})
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(i)
		}
	}, func(n int) {
		for range n {
			p.Modify(propertyBump)
		}
	})
}

func BenchmarkPropertyLazy(b *testing.B) {
	p := new(property.MakeLazy(func(self *int) int { return *self }))
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get(&propertySink)
		}
	}, func(n int) {
		for i := range n {
			p.Set(i)
		}
	}, func(n int) {
		for range n {
			p.Modify(&propertySink, propertyBump)
		}
	})
}

func BenchmarkPropertyComputed(b *testing.B) {
	var stored int
	p := property.MakeComputed(func() int { return stored }, func(v int) { stored = v })
	propertyRows(b, func(n int) {
		for range n {
			propertySink += p.Get()
		}
	}, func(n int) {
		for i := range n {
			p.Set(i)
		}
	}, func(n int) {
		for range n {
			p.Modify(propertyBump)
		}
	})
}
