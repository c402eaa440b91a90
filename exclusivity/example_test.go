package exclusivity_test

import (
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/exclusivity"
)

func ExampleBegin() {
	total := 0
	access := exclusivity.Begin(&total, exclusivity.Modify)
	defer access.End()
	total++

	defer func() { fmt.Println("conflict:", errors.Is(recover().(error), exclusivity.ErrConflict)) }()
	exclusivity.Check(&total, exclusivity.Read) // the modification is still open
	// Output: conflict: true
}

func ExampleWith() {
	left, right := 1, 2
	exclusivity.With(&left, exclusivity.Modify, func(a *int) { // swap(&left, &right)
		exclusivity.With(&right, exclusivity.Modify, func(b *int) { *a, *b = *b, *a })
	})
	fmt.Println(left, right)
	// Output: 2 1
}

func ExampleBeginIn() {
	cells := []int{1, 2, 3}
	set := exclusivity.Current()
	for i := range cells {
		access := exclusivity.BeginIn(set, &cells[i], exclusivity.Modify)
		cells[i] *= 2
		set.End(access)
	}
	fmt.Println(cells)
	// Output: [2 4 6]
}

func ExampleAccessSet_Open() {
	name, count := "", 0
	defer exclusivity.Begin(&name, exclusivity.Read).End()
	defer exclusivity.Begin(&count, exclusivity.Modify).End()
	for _, access := range exclusivity.Current().Open() {
		fmt.Println(access.Kind, "of", access.Type)
	}
	// Output:
	// read of string
	// modification of int
}
