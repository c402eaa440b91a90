// Package heapobject makes reference-counted objects, whose Deinit runs inside
// their last release, as that of a Swift class does.
//
// # Ownership
//
// A variable of type [Ref] owns one count. Release gives it up and empties the
// variable, and releasing an empty variable does nothing, so a deferred Release
// goes with an early one, or with "return r.Move()". Parameters are borrowed and
// results are owned, unless a comment says otherwise. To keep a borrowed handle,
// Retain it. Assigning a handle with = copies the pointer and not the count.
//
// # Teardown
//
// The last release runs the object's Deinit methods from the leaf class to the
// root, then releases the handles in its fields from the root class to the leaf.
// It changes nothing else, and leaves the memory to the collector, so a goroutine or a
// timer that still has a pointer to the object sees it as Deinit left it. Only a
// [Recycled] class's memory is reused. Package metadata gives the rules for fields
// and for Deinit.
//
// The stack does not grow with the depth of what the fields hold,
// though a Release inside a Deinit nests, as in Swift. If a Deinit panics or calls
// runtime.Goexit, the teardown finishes first.
//
// # Goroutines
//
// Goroutines may share an object, each through a handle of its own, and may read
// one variable together. Every release of an object is synchronised before its
// Deinit. A variable that one goroutine writes while another reads must be an
// [Atomic]. The object's fields need the same care as any Go memory.
//
// # What is not caught
//
// A handle to a deinitialised object traps in every build. An ordinary build
// cannot see two mistakes: releasing a copied or borrowed handle while other owners
// remain, and using off-heap bytes or a pointer into a [Recycled] object after the
// last release. Package inspect and the arcvet command find them.
package heapobject
