package property_test

import (
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

type Square struct {
	_       heapobject.Recycled
	Side    property.Observed[*Square, int]
	Changes property.Stored[int]
	Label   property.Lazy[*Square, string]
}

func newSquare() heapobject.Ref[Square] {
	return heapobject.New(Square{
		Side:  property.MakeObserved(1, property.Observers[*Square, int]{DidSet: (*Square).sideDidSet}),
		Label: property.MakeLazy((*Square).label),
	})
}

func (s *Square) sideDidSet() {
	s.Changes.Modify(func(n *int) { *n++ })
	s.Side.Storage().Set(min(s.Side.Get(), 10)) // fires no observer
}

func (s *Square) label() string {
	if s.Side.Get() > 5 {
		return "large"
	}
	return "small"
}

func (s *Square) Perimeter() property.Computed[int] {
	return property.MakeComputed(
		func() int { return 4 * s.Side.Get() },
		func(perimeter int) { s.Side.Set(s, perimeter/4) })
}

// A class with each kind of instance property.
func Example() {
	square := newSquare()
	defer square.Release()
	s := square.Get()

	s.Side.Set(s, 25)
	fmt.Println(s.Side.Get(), s.Label.Get(s))
	s.Perimeter().Modify(func(n *int) { *n -= 32 })
	fmt.Println(s.Side.Get(), s.Label.Get(s), s.Changes.Get())
	// Output:
	// 10 large
	// 2 large 2
}

func ExampleStatic() {
	first := property.Static(func() int { // static var first = …
		fmt.Println("initialising")
		return 1
	})
	fmt.Println("declared")
	first.Modify(func(n *int) { *n += 2 })
	fmt.Println(first.Get())
	// Output:
	// declared
	// initialising
	// 3
}

func ExampleObservedStatic() {
	type storage = *property.Global[int]
	volume := property.ObservedStatic(func() int { return 3 }, property.Observers[storage, int]{
		WillSet:   func(_ storage, newValue int) { fmt.Println("will be", newValue) },
		DidSetOld: func(v storage, oldValue int) { fmt.Println("was", oldValue, "and is", v.Get()) },
	})
	volume.Set(4)
	// Output:
	// will be 4
	// was 3 and is 4
}
