package cow

import (
	"hash/maphash"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// Hashable is Swift's protocol of that name. A type K that implements Hashable[K] decides
// when it is the same key of a [Dictionary], also as a field or an element of a larger key.
// A class C decides for the handles to it and to its subclasses, if *C implements
// Hashable[*C].
//
// Equal values must write the same to the hash, and must stay equal while they are keys.
// Neither method may write to the dictionary. Their receiver and argument are borrowed.
type Hashable[K any] interface {
	Hash(h *maphash.Hash)
	Equal(other K) bool
}

type hasher interface{ Hash(h *maphash.Hash) }

func hashOf(v hasher) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	v.Hash(&h)
	return h.Sum64()
}

// equalMethod returns the method Equal of a hasher of type t, and the type of its argument.
// That is nil if there is no such method.
func equalMethod(t reflect.Type) (equal func(a, b reflect.Value) bool, argument reflect.Type) {
	m, ok := t.MethodByName("Equal") // a constant name lets the linker drop other methods
	if !ok || m.Type.NumIn() != 2 || m.Type.NumOut() != 1 || m.Type.Out(0).Kind() != reflect.Bool {
		return nil, nil
	}
	return func(a, b reflect.Value) bool { return m.Func.Call([]reflect.Value{a, b})[0].Bool() }, m.Type.In(1)
}

func noEqual(t reflect.Type) error {
	return trap.New(ErrKey, "%s has the method Hash of cow.Hashable, but not Equal(%[1]s) bool", names.Type(t))
}

// computedPartFor returns the part for a t, if t is an interface, a collection or Hashable.
func computedPartFor(t reflect.Type) (part computedPart, ok bool, err error) {
	at := func(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p) }
	receiver, receiverAt := reflect.PointerTo(t), at
	if t.Kind() == reflect.Pointer {
		receiver, receiverAt = t, func(p unsafe.Pointer) reflect.Value { return at(p).Elem() }
	}
	switch {
	case t.Kind() == reflect.Interface:
		part.hash = func(p unsafe.Pointer) uint64 { return hashDynamic(at(p).Elem().Elem()) }
		part.equal = func(a, b unsafe.Pointer) bool { return equalDynamic(at(a).Elem().Elem(), at(b).Elem().Elem()) }
	case isCollection(t):
		part.hash = func(p unsafe.Pointer) uint64 { return at(p).Interface().(collection).hash() }
		part.equal = func(a, b unsafe.Pointer) bool { return at(a).Interface().(collection).equal(b) }
	case receiver.Implements(reflect.TypeFor[hasher]()):
		equal, argument := equalMethod(receiver)
		if argument != t {
			err = noEqual(t)
		}
		part.hash = func(p unsafe.Pointer) uint64 { return hashOf(receiverAt(p).Interface().(hasher)) }
		part.equal = func(a, b unsafe.Pointer) bool { return equal(receiverAt(a), at(b).Elem()) }
	}
	return part, part.hash != nil, err
}

// hashDynamic and equalDynamic take the values in interfaces, which are invalid for nil.
func hashDynamic(v reflect.Value) uint64 {
	if !v.IsValid() {
		return 0
	}
	k, p := open(v)
	return k.hash(p)
}

func equalDynamic(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	// Handles of different types can refer to one object.
	if a.Type() != b.Type() && (!isStrongHandle(a.Type()) || !isStrongHandle(b.Type())) {
		return false
	}
	k, p := open(a)
	_, q := open(b)
	return k.equal(p, q)
}

// open returns the keyType of v, and the address of a copy.
func open(v reflect.Value) (*keyType, unsafe.Pointer) {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return keyTypeOf(p.Interface()), p.UnsafePointer()
}

// A classEquality is the method Equal of a Hashable class.
type classEquality struct {
	equal func(a, b reflect.Value) bool
	owner reflect.Type // the class or the superclass that the method takes a pointer to
}

var classEqualities class.Cache // of *classEquality

// hashableObject returns the object of s and its equality, if its class is Hashable.
func hashableObject(s object.Strong) (hasher, *classEquality) {
	if !s.IsValid() {
		return nil, nil
	}
	self, ok := s.Header().Pointer().(hasher)
	if !ok {
		return nil, nil
	}
	if e := (*classEquality)(classEqualities.Get(class.KeyOf(self))); e != nil {
		return self, e
	}
	equal, argument := equalMethod(reflect.TypeOf(self))
	if argument == nil || argument.Kind() != reflect.Pointer || !isKindOf(s, argument.Elem()) {
		panic(noEqual(reflect.TypeOf(self)))
	}
	return self, (*classEquality)(classEqualities.Add(class.KeyOf(self), unsafe.Pointer(&classEquality{equal, argument.Elem()})))
}

func isKindOf(s object.Strong, t reflect.Type) bool {
	c := s.Header().Class()
	for c != nil && c.Type != t {
		c = c.Super
	}
	return c != nil
}

func hashObject(s object.Strong) uint64 {
	if self, _ := hashableObject(s); self != nil {
		return hashOf(self)
	}
	return uint64(uintptr(s.Header().Address())) // Go does not move objects on its heap
}

func equalObjects(a, b object.Strong) bool {
	if a.Equal(b) {
		return true
	}
	self, e := hashableObject(a)
	return self != nil && b.IsValid() && isKindOf(b, e.owner) &&
		e.equal(reflect.ValueOf(self), reflect.NewAt(e.owner, b.Header().Payload()))
}

// A collection is an Array or a Dictionary. As a key, it is compared by its contents.
type collection interface {
	hash() uint64
	equal(other unsafe.Pointer) bool // other points to a collection of the same type
}

func isCollection(t reflect.Type) bool {
	return layout.IsHandle(t) && t.Implements(reflect.TypeFor[collection]())
}

func (a Array[T]) hash() (hash uint64) {
	k, elements := keyTypeFor[T](), a.elements()
	for i := range elements {
		hash = mix(hash, k.hash(unsafe.Pointer(new(elements[i]))))
	}
	return hash
}

func (a Array[T]) equal(other unsafe.Pointer) bool {
	k, ours, theirs := keyTypeFor[T](), a.elements(), (*Array[T])(other).elements()
	equal := len(ours) == len(theirs)
	for i := 0; equal && i < len(ours); i++ {
		equal = equalKeys(k, &ours[i], &theirs[i])
	}
	return equal
}

func (d Dictionary[K, V]) hash() (hash uint64) {
	for _, e := range d.table().elements {
		hash += mix(uint64(e.hash), keyTypeFor[V]().hash(unsafe.Pointer(new(e.Value)))) // in any order
	}
	return hash
}

func (d Dictionary[K, V]) equal(other unsafe.Pointer) bool {
	ours, theirs := d.table().elements, *(*Dictionary[K, V])(other)
	equal := len(ours) == theirs.Len()
	for i := 0; equal && i < len(ours); i++ {
		v, ok := theirs.At(ours[i].Key)
		equal = ok && equalKeys(keyTypeFor[V](), &ours[i].Value, &v)
	}
	return equal
}
