package wrong

import (
	"fmt"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func afterRelease(early bool) {
	a := New()
	a.Release()
	a.Get() // want `a is used after its release at line \d+`
	b := New()
	Take(b.Move())
	Use(b) // want `b is used after its Move`
	c := New()
	defer c.Release()
	if early {
		c.Release()
	}
	c.Get() // want `c is used after its release`
	w := weak.Make(c)
	w.Release()
	w.With(func(*Item) {}) // want `w is used after its release`
}

func nextTimeRound(n int) {
	r := New()
	defer r.Release()
	for range n {
		r.Get().N++ // want `r is used after its release`
		r.Release()
	}
}

func throughCopy() {
	a := New()
	b := a
	a.Release()
	b.Get() // want `b is used after the count that it borrows was released`
	list := cow.Of(New())
	first := list.At(0)
	list.Release()
	Use(first) // want `first is used after the count that it borrows`
}

func pointers() {
	r := New()
	p, n, key := r.Get(), &r.Get().N, r.Get().Key[:]
	r.Release()
	p.N++            // want `p is used after its handle was released at line \d+`
	fmt.Println(*n)  // want `n is used after its handle`
	fmt.Println(key) // want `key is used after its handle`
	box := heapobject.AllocBox(1)
	value := heapobject.ProjectBox(box)
	box.Assign(heapobject.AllocBox(2))
	*value = 3 // want `value is used after its handle`
	box.Release()
	any := heapobject.ToAny[fmt.Stringer](New())
	s, dynamic := any.Get(), heapobject.Dynamic[fmt.Stringer](any)
	other := any.Move()
	other.Release()
	fmt.Println(s.String()) // want `s is used after its handle`
	fmt.Println(dynamic)    // want `dynamic is used after its handle`
}

func offHeap() ([]byte, error) {
	buffer, err := heapobject.NewBytes(8)
	if err != nil {
		return nil, err
	}
	head := buffer.Get().Data()[:4]
	buffer.Release()
	fmt.Println(head[0]) // want `head is used after its handle was released`
	again := heapobject.WrapBytes(nil, nil)
	defer again.Release()
	return again.Get().Data(), nil // want `is valid only until the deferred Release of again`
}

var global Ref

type keeper struct {
	one  Ref
	list []Ref `arc:"owned"`
}

func borrowedParameter(a, b, c Ref, k *keeper, m map[int]Ref, ch chan Ref, sink Sink, stack *Stack[Ref]) {
	k.one = a                           // want `a is borrowed, but is stored; write a.Retain\(\), or mark the function //arc:consumes a`
	k.list = append(k.list, a)          // want `a is borrowed, but is stored`
	m[0] = a                            // want `a is borrowed, but is stored`
	global = a                          // want `a is borrowed, but is stored`
	ch <- a                             // want `a is borrowed, but is sent`
	Take(a)                             // want `a is borrowed, but is consumed`
	sink.Put("", a)                     // want `a is borrowed, but is consumed`
	stack.Push(a)                       // want `a is borrowed, but is consumed`
	Take(heapobject.New(Item{Next: a})) // want `a is borrowed, but is consumed`
	item := Item{Next: a}
	Take(heapobject.New(item)) // want `item is borrowed, but is consumed; write heapobject.Copy\(item\)`
	defer b.Release()          // want `b is borrowed, but is released`
	Take(c.Move())             // want `c is borrowed, but is moved`
	a.Release()                // want `a is borrowed, but is released`
}

// The missing directive is reported once, and not at every call.
func callsIt() { borrowedParameter(New(), Ref{}, Ref{}, nil, nil, nil, nil, nil) }

func borrowedElsewhere(shelf *Shelf, list cow.Array[Ref], r, s Ref, k keeper) {
	top := shelf.Peek()
	top.Release()      // want `top is borrowed, but is released`
	Take(list.At(0))   // want `list.At\(0\) is borrowed, but is consumed`
	Take(r.Get().Next) // want `r.Get\(\).Next is borrowed, but is consumed`
	for element := range list.Values() {
		element.Release() // want `element is borrowed`
	}
	list.Append(New())          // want `list is borrowed, but is written`
	k.one.Release()             // want `k.one is borrowed, but is released`
	go func() { s.Release() }() // want `s is borrowed, but is released`
}

func (k *keeper) getter() Ref {
	return k.one // want `k.one is borrowed, but is returned; write k.one.Retain\(\), or mark the function //arc:borrowed`
}

func newKeeper(r Ref) *keeper {
	return &keeper{one: r} // want `r is borrowed, but is returned`
}

func inInit(next Ref) (Ref, error) {
	return heapobject.Init(func(self Ref) error {
		self.Get().Next = next // want `next is borrowed, but is stored`
		self.Release()         // want `self is borrowed, but is released`
		return nil
	})
}

func (k *keeper) Deinit(self heapobject.Ref[keeper]) { // want Deinit:`takes \[1\]`
	self.Release() // want `self is borrowed, but is released`
}

func bothCopies(k *keeper) {
	a := New()
	b := a
	a.Release()
	b.Release() // want `b is released, but shares one count with a, which gives it up at line \d+; make the copy with Retain`
	c := New()
	d := c
	d.Release()
	c.Release() // want `c is released, but shares one count with d`
	e := New()
	f := e
	defer e.Release()
	defer f.Release() // want `f is released by a deferred call, but shares one count with e`
	g := New()
	k.one = g
	g.Release() // want `g is released, but its count was handed on at line \d+; write g.Retain\(\) there`
	h := New()
	Take(h)
	Take(h) // want `h is consumed, but its count was handed on`
}

func underDefer() Ref {
	r := New()
	defer r.Release()
	return r // want `r is handed on, and then released by the call deferred at line \d+; write r.Move\(\)`
}

func underDeferredClosure() Ref {
	r := New()
	defer func() { r.Release() }()
	return r // want `r is handed on, and then released`
}

func namedUnderDefer(bare bool) (r Ref) {
	r = New()
	defer r.Release()
	if bare {
		return // want `the deferred Release empties the named result r`
	}
	return r.Move() // want `the deferred Release empties the named result r`
}

type subItem struct{ Item }

func super() {
	sub := heapobject.New(subItem{})
	a, b := heapobject.Super[Item](sub), heapobject.Super[Item](sub)
	a.Release() // want `a is borrowed, but is released`
	sub.Release()
	b.Get() // want `b is used after the count that it borrows was released`
}

var hook = New

func throughPackageVariable() {
	Use(hook()) // want `the result of hook\(\) is owned`
}

func reservedAndFilled() {
	var a cow.Array[int]
	_ = a.Reserve(1)
	a.Append(1) // want `a is not released`
}
