// Package property gives Go Swift's kinds of property, with Swift's order of
// initialisers, observers and releases, and its rules of exclusive access.
//
//	Swift                                   Go
//	static var x = f()                      var x = property.Static(f)
//	static var x = f() { didSet {…} }       var x = property.ObservedStatic(f, observers)
//	var x = v                               X property.Stored[T]
//	var x = v { willSet {…} didSet {…} }    X property.Observed[*Owner, T]
//	lazy var x = f()                        X property.Lazy[*Owner, T]
//	var x: T { get {…} set {…} }            func (o *Owner) X() property.Computed[T]
//	override var x: T { didSet {…} }        a method that returns property.Observe(…)
//	weak var x: C? { didSet {…} }           the same, around property.Weak(…)
//
// Each has Get, whose result is owned; Set, which consumes its value, even if it
// panics; and Modify, which is passing the property inout. Modify's pointer is
// borrowed until its function returns, and a handle is stored through it with
// heapobject.Assign or Ref.Assign.
//
// A property refuses what a cow.Array does as an element: a value whose handles or
// Deinit it would lose, such as a pointer to a struct that holds handles. It panics with
// metadata.ErrLayout or metadata.ErrDeinit when it is made or set.
//
// The instance forms are plain fields, which need no allocation, and whose handles
// are released with the heap object that holds them. They keep no reference to
// their owner: where observers or an initialiser need it, it is the argument self,
// of any type that suits, such as *Owner or a borrowed heapobject.Ref[Owner].
//
// A conflicting access panics with exclusivity.ErrConflict. As in Swift, only a
// static's initialisation is synchronised: a property that one goroutine writes
// while another uses it needs a lock.
package property

import "errors"

// ErrNoAccessor matches the panic of a [Computed] that lacks the getter or the
// setter that a call needs.
var ErrNoAccessor = errors.New("computed property lacks an accessor")
