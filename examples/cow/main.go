// Cow shows copy-on-write: first in cow.Array, then built by hand from IsUnique,
// as a Swift struct builds it from isKnownUniquelyReferenced.
package main

import (
	"fmt"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
)

func values() {
	a := cow.Of(1, 2, 3)
	defer a.Release()
	b := a.Retain() // var b = a: one more count, and no copy
	defer b.Release()
	b.Set(0, 100) // the storage is shared, so this copies it
	b.Append(4)
	fmt.Println("  a is", a, "and b is", b)
}

type layer struct{ name string }

func (l *layer) Deinit() { fmt.Println("  deinit", l.name) }

func references() {
	layers := cow.Of(heapobject.New(layer{"sky"}), heapobject.New(layer{"sea"}))
	undo := layers.Retain()
	layers.Set(1, heapobject.New(layer{"sand"})) // the new storage retains sky
	fmt.Println("  dropping the undo step")
	undo.Release()
	fmt.Println("  dropping the layers")
	layers.Release()
}

// A bitmap is a value whose copies share their pixels until one is drawn on.
type bitmap struct{ pixels heapobject.Ref[[4]byte] }

func (b *bitmap) draw(i int, shade byte) {
	if b.pixels.IsUnique() {
		fmt.Println("  drawing in place")
	} else {
		fmt.Println("  copying, then drawing")
		b.pixels.Assign(heapobject.New(*b.pixels.Get()))
	}
	b.pixels.Get()[i] = shade
}

func byHand() {
	original := bitmap{heapobject.New([4]byte{})}
	defer heapobject.Destroy(&original)
	original.draw(0, 1)

	edited := heapobject.Copy(original) // var edited = original
	defer heapobject.Destroy(&edited)
	edited.draw(1, 2)
	edited.draw(2, 3)
	fmt.Println("  original is", *original.pixels.Get(), "and edited is", *edited.pixels.Get())
}

func main() {
	fmt.Println("an array is a value:")
	values()
	fmt.Println("an array owns its elements:")
	references()
	fmt.Println("a value type of your own:")
	byHand()
}
