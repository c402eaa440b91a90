package object

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/roots"
)

// A Deinit is the deinit of one level of a class.
type Deinit func(payload unsafe.Pointer, self Strong) error

// A Class is what the runtime needs to make and destroy the instances of a class.
// Package metadata fills in the Description, which never changes afterwards.
type Class struct {
	Entry
	plain     bool    // no deinit and no handles
	leftClean bool    // a payload needs no clearing once its handles are released
	words     uintptr // the size of a payload of one or two words with no pointer, else 0
	clear     func(payload unsafe.Pointer)
	program   *step // tears an instance down
	partial   *step // does so with no deinit
	pool      alloc.Pool[Header]
	bind      sync.Once
	Description
}

// A Description says what a class is.
type Description struct {
	Deinits   []Deinit // from the leaf to the root
	Teardown  []Field  // the handles, in the order that they are released after the deinits
	Declared  *Layout  // the handles, in the order of their declarations
	Ancestors []*Class // from the root to the class itself
	Name      string
	FullName  string // with packages
	Type      reflect.Type
	Nil       any            // a nil pointer to Type
	Methods   map[string]any // of a class defined at run time
}

// Classes holds the class of each Go type that has been bound.
var Classes Cache

// IsKindOf reports whether c is other or one of its subclasses.
func (c *Class) IsKindOf(other *Class) bool {
	depth := len(other.Ancestors) - 1
	return depth < len(c.Ancestors) && c.Ancestors[depth] == other.Ancestors[depth]
}

// Canonical returns c, or the class that c is a variant of.
func (c *Class) Canonical() *Class { return c.Ancestors[len(c.Ancestors)-1] }

// Size returns the bytes that an instance of a bound class takes.
func (c *Class) Size() uintptr { return c.pool.Size }

// String gives the name that messages use: qualified, if it is a Go type's.
func (c *Class) String() string { return c.FullName }

// An instance is the memory of an object whose payload is a T.
type instance[T any] struct {
	header  Header
	payload T
}

// Bind readies c, whose Type must be T, to make instances.
func Bind[T any](c *Class) {
	zero := func(p unsafe.Pointer) { *(*T)(p) = *new(T) }
	if c.Type.Size() > 1024 { // the zero value would be built first, and on the heap if it is large
		zero = func(p unsafe.Pointer) { clear(unsafe.Slice((*T)(p), 1)) }
	}
	c.bindOnce(c.Type.Size(), func() *Header { return &new(instance[T]).header }, zero)
}

// BindDynamic is Bind for a caller that cannot name the type.
func (c *Class) BindDynamic() {
	c.bind.Do(func() {
		memory := reflect.StructOf([]reflect.StructField{
			{Name: "Header", Type: reflect.TypeFor[Header]()},
			{Name: "Payload", Type: c.Type},
		})
		c.ready(c.Type.Size(),
			func() *Header { return (*Header)(reflect.New(memory).UnsafePointer()) },
			func(p unsafe.Pointer) { reflect.NewAt(c.Type, p).Elem().SetZero() })
	})
}

// Variant returns a class that behaves as c, whose Type must be T, but whose
// instances have a pool of their own and keep extra bytes attached while they wait
// in it. attach prepares a new payload. reset takes the place of zeroing one, and
// may be skipped if optional is set.
func Variant[T any](c *Class, extra uintptr, attach func(*T), reset func(unsafe.Pointer), optional bool) *Class {
	v := &Class{Description: c.Description}
	v.bindOnce(c.Type.Size()+extra, func() *Header {
		x := new(instance[T])
		attach(&x.payload)
		return &x.header
	}, reset)
	v.leftClean = optional
	return v
}

// Subclass returns a new subclass of c that adds no fields.
func (c *Class) Subclass(name string, deinit Deinit, methods map[string]any) *Class {
	sub := &Class{Description: c.Description}
	sub.Name, sub.FullName, sub.Methods = name, name, methods
	sub.Ancestors = append(slices.Clip(c.Ancestors), sub)
	if deinit != nil {
		sub.Deinits = append([]Deinit{deinit}, c.Deinits...)
	}
	return sub
}

func (c *Class) bindOnce(size uintptr, allocate func() *Header, zero func(unsafe.Pointer)) {
	c.bind.Do(func() { c.ready(size, allocate, zero) })
}

func (c *Class) ready(size uintptr, allocate func() *Header, zero func(unsafe.Pointer)) {
	c.plain = len(c.Deinits) == 0 && len(c.Declared.Fields) == 0
	c.clear = zero
	if (size == wordSize || size == 2*wordSize) && c.Type.Align() == int(wordSize) && !roots.HasPointers(c.Type) {
		c.words = size
	}
	c.leftClean = size == uintptr(len(c.Teardown))*unsafe.Sizeof(Strong{}) &&
		!slices.ContainsFunc(c.Teardown, func(f Field) bool { return f.Kind != KindStrong })
	c.program, c.partial = objectProgram(c.Deinits, c.Teardown), objectProgram(nil, c.Declared.Fields)
	c.pool.Size = HeaderSize + size
	c.pool.New = func() *Header {
		h := allocate()
		h.class = c
		return h
	}
}

const wordSize = unsafe.Sizeof(uintptr(0))

// zero clears the payload of an instance, with no call if it is small. clear is
// c.clear, as a parameter so that zero inlines.
func (c *Class) zero(clear func(unsafe.Pointer), payload unsafe.Pointer) {
	if c.words == 0 {
		clear(payload)
	} else {
		*(*uintptr)(payload), *(*uintptr)(unsafe.Add(payload, c.words-wordSize)) = 0, 0
	}
}

// Stacks returns the pool's first field, which the hot paths use without a call.
func (c *Class) Stacks() *percpu.Stacks { return (*percpu.Stacks)(unsafe.Pointer(&c.pool)) }

// Pointer returns a pointer to the payload, typed as the object's own class.
func (h *Header) Pointer() any {
	pointer := h.class.Nil
	(*eface)(unsafe.Pointer(&pointer)).data = h.Payload()
	return pointer
}
