package object

import (
	"cmp"
	"errors"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
)

// Witnesses copy and destroy the values of one type, as Swift's value witness table does.
type Witnesses struct {
	layout.Layout
	Trivial bool // there is nothing to retain, release or refuse
	Direct  bool // there is nothing to refuse, and no container, so RetainWords and ReleaseWords will do

	isInterface bool // see simpleInterface

	// A teardown or a walk needs its values on the heap, where these spare an allocation.
	scratch alloc.Pool[byte]
}

var witnesses class.Cache // of *Witnesses

// KnownWitnesses returns the witnesses of the type that static points to, or nil before
// their first use. Unlike WitnessesFor, it inlines into generic code.
func KnownWitnesses(static any) *Witnesses { return (*Witnesses)(witnesses.Get(class.KeyOf(static))) }

// WitnessesFor returns the witnesses of T, even if it is refused.
func WitnessesFor[T any]() *Witnesses {
	if w := KnownWitnesses((*T)(nil)); w != nil {
		return w
	}
	return addWitnesses[T]()
}

// ElementWitnessesFor is WitnessesFor for a T that is kept as an element or a property,
// and so must have no Deinit.
func ElementWitnessesFor[T any]() *Witnesses { return WitnessesFor[element[T]]() }

// An element has the layout of its T.
type element[T any] struct {
	_ T `arc:"value"`
}

func addWitnesses[T any]() *Witnesses {
	w := &Witnesses{Layout: *layout.Of(reflect.TypeFor[T]())}
	w.Direct = w.Flat && !w.Dynamic && w.Err == nil
	w.Trivial = w.Direct && len(w.Fields) == 0
	w.isInterface = w.Err == nil && w.IsInterface()
	w.scratch.Size, w.scratch.New = w.Size, func() *byte { return (*byte)(unsafe.Pointer(new(T))) }
	return (*Witnesses)(witnesses.Add(class.KeyOf((*T)(nil)), unsafe.Pointer(w)))
}

// insides holds the layout of the value in an interface, under that interface's first word.
var insides class.Cache

// simpleInterface reports whether the value at p is an interface that holds plain data, or
// else one strong handle, which it returns. Skipping the walk for those is most of AnyCast.
func (w *Witnesses) simpleInterface(p unsafe.Pointer) (s Strong, ok bool) {
	if !w.isInterface {
		return s, false
	}
	words := *(*[2]unsafe.Pointer)(p) // the type, then the address of a value as large as a Strong
	if words[0] == nil {
		return s, true
	}
	l := (*layout.Layout)(insides.Get(class.Key(uintptr(words[0]))))
	if l == nil {
		l = w.Fields[0].Inside(unsafe.Pointer(new(words)))
		insides.Add(class.Key(uintptr(words[0])), unsafe.Pointer(l))
	}
	switch {
	case l.Dynamic || l.Err != nil || len(l.Fields) > 1:
		return s, false
	case len(l.Fields) == 1 && l.Fields[0].Kind == layout.Strong:
		return *(*Strong)(unsafe.Add(words[1], l.Fields[0].Offset)), true
	}
	return s, len(l.Fields) == 0
}

// onHeap calls f with the address of a copy of *v, and stores the copy back.
func onHeap[T any](w *Witnesses, v *T, f func(unsafe.Pointer)) {
	scratch := w.scratch.Get()
	p := (*T)(unsafe.Pointer(scratch)) // the pool's values are Ts
	*p = *v
	f(unsafe.Pointer(p))
	*v, *p = *p, *new(T)
	w.scratch.Put(scratch)
}

// Refusal returns the reason why the runtime cannot own *v, or nil.
func Refusal[T any](w *Witnesses, v *T) (err error) {
	if w.Err != nil || !w.Dynamic {
		return w.Err
	}
	if _, ok := w.simpleInterface(unsafe.Pointer(v)); ok {
		return nil
	}
	onHeap(w, new(*v), func(p unsafe.Pointer) { err = w.Check(p) })
	return err
}

// Admit comes first in a call that consumes *v. If the runtime cannot own it, Admit
// discards it and panics.
func Admit[T any](w *Witnesses, v *T) {
	if err := Refusal(w, v); err != nil {
		Discard(w, *v)
		panic(err)
	}
}

// Discard releases those handles in v that can be found, for a call that is about to panic.
func Discard[T any](w *Witnesses, v T) {
	err := Recovered(func() { Destroy(w, v) })
	if !errors.Is(err, layout.ErrLayout) && !errors.Is(err, layout.ErrDeinit) {
		Report(err)
	}
}

// Copy returns a copy of v that owns its handles. It is initializeWithCopy.
func Copy[T any](w *Witnesses, v T) T {
	if w.Err != nil {
		panic(w.Err)
	}
	if w.Flat {
		RetainWords(&w.Layout, unsafe.Pointer(&v), 1)
	} else if s, ok := w.simpleInterface(unsafe.Pointer(&v)); ok && (s.h == nil || !s.Header().isTraced()) {
		s.Retain(RetainSlow) // the new handle would be the same, so the copy shares the old one's box
	} else {
		onHeap(w, &v, func(p unsafe.Pointer) { RetainValues(&w.Layout, p, 1) })
	}
	return v
}

// Destroy releases the handles in v. It is the witness destroy.
func Destroy[T any](w *Witnesses, v T) {
	if w.Flat {
		ReleaseWords(&w.Layout, unsafe.Pointer(&v))
	} else if s, ok := w.simpleInterface(unsafe.Pointer(&v)); ok {
		s.Release(ReleaseSlow)
	} else {
		onHeap(w, &v, func(p unsafe.Pointer) { DestroyValues(&w.Layout, p, 1) })
	}
}

// RetainValues turns n bitwise copies on the heap into copies that own their handles and
// their containers. If a handle cannot be retained, it empties them all and panics.
func RetainValues(l *layout.Layout, base unsafe.Pointer, n int) {
	if l.Flat {
		RetainWords(l, base, n)
		return
	}
	c := copiers.Get()
	err := c.Values(l, base, n)
	err, c.fault = cmp.Or(err, c.fault), nil
	copiers.Put(c)
	if err != nil {
		_ = Recovered(func() { DestroyValues(l, base, n) }) // it meets the same refusals
		panic(err)
	}
}

// A copier goes on past a fault, leaving nil there, so that what it has made can be destroyed.
type copier struct {
	layout.Walker
	fault error
}

var copiers = alloc.Pool[copier]{New: func() *copier {
	c := new(copier)
	c.Mode, c.Visit = layout.Duplicate, func(kind layout.Kind, p unsafe.Pointer) {
		if err := Recovered(func() { retainWord(kind, p) }); err != nil {
			c.fault = errors.Unwrap(err)
			emptyWord(kind, p)
		}
	}
	return c
}}

// RetainWords is RetainValues for values with no container, which may be on the stack.
func RetainWords(l *layout.Layout, base unsafe.Pointer, n int) {
	retained, all := 0, n*len(l.Fields)
	defer func() {
		if retained < all {
			undoRetains(l, base, n, retained)
		}
	}()
	for v := range uintptr(n) {
		for i := range l.Fields {
			if f, p := &l.Fields[i], unsafe.Add(base, v*l.Size+l.Fields[i].Offset); f.Kind != layout.Strong {
				retainWord(f.Kind, p)
			} else {
				// Only a traced handle changes after its add, when a store would stall the caller's copy.
				s := (*Strong)(p)
				s.token &^= first
				if token := s.Retain(RetainSlow).token; token != s.token {
					s.token = token
				}
			}
			retained++
		}
	}
}

// undoRetains releases the first few words of n values, and empties the others.
func undoRetains(l *layout.Layout, base unsafe.Pointer, n, retained int) {
	for i := range n * len(l.Fields) {
		f := &l.Fields[i%len(l.Fields)]
		if p := unsafe.Add(base, uintptr(i/len(l.Fields))*l.Size+f.Offset); i < retained {
			releaseWord(f.Kind, p) // never the last, since the original holds one
		} else {
			emptyWord(f.Kind, p)
		}
	}
}

// ReleaseWords destroys a value with no container, which may be on the stack, and is
// not to be used again. Doing so
// without a teardown for the value itself is half of StructCopy.
func ReleaseWords(l *layout.Layout, p unsafe.Pointer) {
	inline.Part(func() {
		if len(l.Fields) == 1 && l.Fields[0].Kind == layout.Strong { // the defer would be a tenth of ResourceLife
			ReleaseSlow(*(*Strong)(unsafe.Add(p, l.Fields[0].Offset)), 0)
		} else {
			releaseEach(l, p)
		}
	})
}

func releaseEach(l *layout.Layout, p unsafe.Pointer) {
	released := 0
	defer func() {
		if released+1 < len(l.Fields) { // a release did not return, and others are left
			Report(Recovered(func() { releaseEach(l, p) }))
		}
	}()
	for ; released < len(l.Fields); released++ {
		if f := &l.Fields[released]; f.Kind == layout.Strong {
			(*Strong)(unsafe.Add(p, f.Offset)).Release(ReleaseSlow)
		} else {
			releaseWord(f.Kind, unsafe.Add(p, f.Offset))
		}
	}
}

func releaseWord(kind layout.Kind, p unsafe.Pointer) {
	switch kind {
	case layout.Weak:
		(*Weak)(p).Release()
	case layout.Unowned:
		(*Unowned)(p).Release()
	default:
		(*Strong)(p).Release(ReleaseSlow)
	}
}

func retainWord(kind layout.Kind, p unsafe.Pointer) {
	switch kind {
	case layout.Weak:
		*(*Weak)(p) = (*Weak)(p).Retain()
	case layout.Unowned:
		(*Unowned)(p).RetainN(1)
	default:
		*(*Strong)(p) = (*Strong)(p).Retain(RetainSlow)
	}
}

func emptyWord(kind layout.Kind, p unsafe.Pointer) {
	if kind == layout.Weak {
		*(*Weak)(p) = Weak{}
	} else {
		*(*Strong)(p) = Strong{}
	}
}
