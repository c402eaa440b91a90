// Package class holds the record of a class, and the cache that finds it by Go type.
// Package metadata fills the records in.
package class

import (
	"iter"
	"reflect"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/layout"
)

// A Class is what the runtime needs to make and destroy the instances of a class. It
// never changes once it has made one.
type Class struct {
	Description

	// Package object sets these, under Bind.
	Memory alloc.Type[byte] // of whole instances, from the header on
	Zero   func(payload unsafe.Pointer)
	// Reset, if not nil, prepares the payload of a recycled instance for its pool.
	Reset func(payload unsafe.Pointer) (reusable bool)
	Bind  sync.Once

	conformances entry
}

// A Description says what a class is. Those of a class's subclasses start as copies.
type Description struct {
	Teardown *layout.Layout // the handles, in the order that they are released after the deinits
	Declared *layout.Layout // the handles, in the order of their declarations
	Deinit   *Deinit        // the first to run, or nil
	Recycled bool
	Role     Role

	Depth     int       // how many superclasses it has
	Super     *Class    // nil for a root class
	ancestors [8]*Class // the first few, from the root, which may include itself
	skip      *Class    // a further ancestor, by which any other is reached in logarithmic time
	Public    *Public

	Name     string
	FullName string // with packages
	Type     reflect.Type
	Nil      any // a nil pointer to Type

	// These are for a class that is defined at run time.
	Defined bool
	Methods map[string]any
	Fields  func(payload unsafe.Pointer) iter.Seq2[string, any]
}

// A Deinit is the deinit of one level of a class. Run takes a borrowed strong handle as
// its two words.
type Deinit struct {
	Run  func(payload, self unsafe.Pointer, token uint64) error
	Next *Deinit // a superclass's
}

// A Role tells the library's own classes from its users'.
type Role uint8

const (
	Ordinary Role = iota
	ArrayStorage
	DictionaryStorage
	Closure
)

// A Private type is one of the library's own classes. Its methods are called on nil.
type Private interface {
	// ClassRole returns its role, and the name that users know it by, such as "Array[int]".
	ClassRole() (role Role, name string)
}

// Public has the shape of a metadata.Class, which so shows none of the record's fields.
type Public struct{ record *Class }

// Record returns the class that p stands for.
func (p *Public) Record() *Class { return p.record }

// New returns a class that inherits its whole description from super, which may be nil.
func New(super *Class) *Class {
	c := new(Class)
	if c.skip = c; super != nil {
		c.Description = super.Description
		c.Depth, c.Super, c.skip, c.Methods = super.Depth+1, super, super, nil
		if s := super.skip; super.Depth-s.Depth == s.Depth-s.skip.Depth {
			c.skip = s.skip // two equal steps make one
		}
	}
	if c.Depth < len(c.ancestors) {
		c.ancestors[c.Depth] = c
	}
	c.Public = &Public{c}
	return c
}

// IsKindOf reports whether c is other or one of its subclasses.
func (c *Class) IsKindOf(other *Class) bool {
	if uint(other.Depth) < uint(len(c.ancestors)) {
		return c.ancestors[other.Depth] == other
	}
	for c.Depth > other.Depth {
		if c.skip.Depth >= other.Depth {
			c = c.skip
		} else {
			c = c.Super
		}
	}
	return c == other
}

// String gives the name that messages use: qualified, if it is a Go type's.
func (c *Class) String() string { return c.FullName }

// PartialTeardown orders the handles as Swift releases them when the init of the class at
// the given depth fails: that class's own first, then the others from the leaf up.
func (c *Class) PartialTeardown(depth int) *layout.Layout {
	var failing, others []layout.Field
	for level := c; level != nil; level = level.Super {
		own := level.Declared.Fields
		if level.Super != nil {
			own = own[len(level.Super.Declared.Fields):]
		}
		if level.Depth == depth {
			failing = append(failing, own...)
		} else {
			others = append(others, own...)
		}
	}
	return &layout.Layout{Fields: append(failing, others...)}
}
