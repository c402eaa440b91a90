// This program uses each package that a service would. A test reads its symbols.
package main

import (
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

type T struct {
	Items cow.Array[any]
	Level property.Stored[int]
}

func (*T) Deinit()      { println("deinit") }
func (*T) NeverCalled() { println("never") }

func main() {
	var cache weak.Map[int, T]
	r, _ := cache.LoadOrCreate(1, func() (heapobject.Ref[T], error) { return heapobject.AllocObject[T](metadata.Of[T]()), nil })
	r.Get().Items.Append(r.String())
	r.Get().Level.Set(1)
	r.Release()
}
