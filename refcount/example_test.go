package refcount_test

import (
	"fmt"

	"github.com/swiftrt/swiftrt/refcount"
)

type table struct {
	refcount.Counts
	name string
}

func (t *table) Close() {
	if t.Release() {
		fmt.Println("closing", t.name)
	}
}

func ExampleCounts() {
	t := &table{name: "000042.sst"}
	t.Retain()
	t.Close()
	fmt.Println("one user left")
	t.Close() // the last
	fmt.Println("revived:", t.TryRetain())
	// Output:
	// one user left
	// closing 000042.sst
	// revived: false
}

func ExampleBits() {
	fmt.Println(refcount.Initial + refcount.StrongOne)
	// Output: 0x0000000200000003 [strong=2 unowned=1]
}
