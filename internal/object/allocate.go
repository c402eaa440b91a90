package object

import (
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/refcount"
)

// AllocObject takes an instance of a bound class from the allocator, starts its header,
// and returns the only reference to it. The payload of a recycled class may hold old
// numbers. It is swift_allocObject.
func AllocObject(c *class.Class) Strong {
	s := (*Header)(unsafe.Pointer(alloc.SlowAllocTyped(&c.Memory))).start(refcount.Initial) // an instance starts with its header
	if hooks.Adopting() {
		return s.adoptSlow()
	}
	return s
}

// AllocZeroed is AllocObject for a caller that will not set the whole payload.
func AllocZeroed(c *class.Class) (s Strong) {
	inline.Body(func() {
		if s = AllocObject(c); c.Recycled && c.Reset == nil {
			c.Zero(s.Header().Payload())
		}
	})
	return s
}

// start starts the counts and clears the flags. The class was set when the memory was made.
func (h *Header) start(counts refcount.Bits) Strong {
	h.counts.Start(counts)
	h.tag &^= flagMask
	return Strong{h.Address(), uint64(h.tag | first)}
}

func (s Strong) adoptSlow() Strong {
	switch hooks.Objects.Adopt(s.h) {
	case hooks.Sampled:
		s.Header().setFlag(flagSampled)
	case hooks.Traced:
		s.Header().Trace()
		s.token |= s.Header().newOwner(hooks.Alloc).token
	}
	return s
}

// AllocImmortal is AllocObject for an object that is never deinitialised. It calls fill
// before any other goroutine can find the object. It is swift_initStaticObject.
func AllocImmortal(c *class.Class, fill func(Strong)) Strong {
	s := (*Header)(unsafe.Pointer(alloc.SlowAllocTyped(&c.Memory))).start(refcount.Immortal)
	s.Header().tag |= flagImmortal
	fill(s)
	if hooks.Checking() {
		hooks.Statics.Immortal(s.h)
	}
	return s
}

// BeginInit records that the init of c, the object's class or a superclass, is setting
// fields. Until EndInit, the last release skips the deinits, as
// swift_deallocPartialClassInstance does.
func (h *Header) BeginInit(c *class.Class) { h.initDepth = uint32(c.Depth) + 1 }

// ContinueInit is super.init: it does BeginInit if s is the self of an unfinished init.
func (s Strong) ContinueInit(c *class.Class) {
	if s.token&first != 0 && s.IsValid() && s.Header().initDepth != 0 {
		s.Header().BeginInit(c)
	}
}

// EndInit records that every field is set.
func (h *Header) EndInit() {
	if h.initDepth != 0 { // other goroutines may be reading it by now
		h.initDepth = 0
	}
}

// An instance is the memory of an object whose payload is a T.
type instance[T any] struct {
	header  Header
	payload T
}

// Bind readies c, whose Type must be T, to make instances.
func Bind[T any](c *class.Class) {
	zero := func(p unsafe.Pointer) { *(*T)(p) = *new(T) }
	if c.Type.Size() > 1024 { // the zero value would be built first, and on the heap if it is large
		zero = func(p unsafe.Pointer) { clear(unsafe.Slice((*T)(p), 1)) }
	}
	c.Bind.Do(func() {
		bind(c, 0, zero, func() *byte {
			x := new(instance[T])
			x.header.class = c
			return (*byte)(unsafe.Pointer(x))
		})
	})
}

// BindDynamic is Bind for a caller that cannot name the type.
func BindDynamic(c *class.Class) {
	c.Bind.Do(func() {
		memory := reflect.StructOf([]reflect.StructField{{Name: "Header", Type: reflect.TypeFor[Header]()}, {Name: "Payload", Type: c.Type}})
		bind(c, 0, func(p unsafe.Pointer) { reflect.NewAt(c.Type, p).Elem().SetZero() }, func() *byte {
			h := (*Header)(reflect.New(memory).UnsafePointer())
			h.class = c
			return (*byte)(h.Address())
		})
	})
}

// Variant returns a recycled class that behaves as c, whose Type must be T, but whose
// instances keep extra bytes attached while they wait in their pool. attach prepares a
// new payload, and reset a dead one.
func Variant[T any](c *class.Class, extra uintptr, attach func(*T), reset func(unsafe.Pointer) (reusable bool)) *class.Class {
	v := &class.Class{Description: c.Description}
	v.Recycled = true
	bind(v, extra, nil, func() *byte {
		x := &instance[T]{header: Header{class: v}}
		attach(&x.payload)
		return (*byte)(unsafe.Pointer(x))
	})
	v.Reset = reset
	return v
}

func bind(c *class.Class, extra uintptr, zero func(unsafe.Pointer), fresh func() *byte) {
	if c.Memory.New, c.Zero = fresh, zero; !c.Recycled {
		return
	}
	c.Memory.Pool = &alloc.Pool[byte]{New: fresh, Size: HeaderSize + c.Type.Size() + extra}
	if layout.HasPlainPointers(c.Type) { // an idle instance must keep nothing else alive
		c.Reset = func(p unsafe.Pointer) bool { zero(p); return true }
	}
}
