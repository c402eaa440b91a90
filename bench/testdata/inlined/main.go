// This program imports only public packages, as a user's would. TestInlining reads
// the calls that are left in its machine code.
package main

import (
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

type payload struct{ n int }

//go:noinline
func strong(r heapobject.Ref[payload]) bool {
	a, b := r.Retain(), heapobject.RetainNonatomic(r)
	a.Get().n++
	a.Release()
	heapobject.ReleaseNonatomic(&b)
	return r.IsUnique()
}

//go:noinline
func embedded(c *refcount.Counts) bool {
	c.Retain()
	return c.Release()
}

//go:noinline
func loads(w weak.Ref[payload], u weak.Unowned[payload]) {
	a, _ := w.Load()
	b := u.Load()
	a.Release()
	b.Release()
}

//go:noinline
func element(a *cow.Array[int]) { a.Set(0, a.At(0)) }

//go:noinline
func create() heapobject.Ref[payload] { return heapobject.New(payload{}) }

func main() {
	r := create()
	strong(r)
	embedded(new(refcount.Counts))
	loads(weak.Make(r), weak.MakeUnowned(r))
	element(new(cow.Of(1)))
}
