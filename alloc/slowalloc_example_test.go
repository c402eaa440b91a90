package alloc_test

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
)

func ExampleSlowAlloc() {
	p, err := alloc.SlowAlloc(5, 63)
	if err != nil {
		panic(err)
	}
	defer alloc.SlowDealloc(p, 5, 63)

	text := unsafe.Slice((*byte)(p), 5) // valid until SlowDealloc
	copy(text, "hello")
	fmt.Println(string(text), uintptr(p)%64)
	// Output: hello 0
}

func ExampleSlowDealloc_doubleFree() {
	defer func() { fmt.Println(errors.Is(recover().(error), alloc.ErrNotAllocated)) }()

	p, _ := alloc.SlowAlloc(64, alloc.DefaultAlignMask)
	alloc.SlowDealloc(p, 64, alloc.DefaultAlignMask)
	alloc.SlowDealloc(p, 64, alloc.DefaultAlignMask) // panics
	// Output: true
}

func ExampleSetLimit() {
	previous := alloc.SetLimit(alloc.ReadStats().Bytes + 1000)
	defer alloc.SetLimit(previous)

	p, err := alloc.SlowAlloc(1000, 15)
	fmt.Println(err)
	_, err = alloc.SlowAlloc(1, 15)
	fmt.Println(errors.Is(err, alloc.ErrLimit))
	alloc.SlowDealloc(p, 1000, 15)
	// Output:
	// <nil>
	// true
}
