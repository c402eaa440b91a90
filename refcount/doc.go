// Package refcount holds Swift's reference counts, bit for bit.
//
// To count the users of a struct of your own, embed [Counts]; nothing else is
// needed. [Bits] decodes a count word, and a [Snapshot] shows all of an object's
// counts. [Inline] and [SideTable] are the parts from which package
// heapobject builds objects that have unowned and weak references too.
//
// # Life cycle
//
// The strong references together hold one unowned count, and the unowned
// references together hold one weak count. Each count that runs out moves the
// object one state on:
//
//	state      entered when              strong retain   unowned load  weak load
//	Live       it is made                allowed         +1            +1
//	Deiniting  strong count runs out     until the end   traps         nil
//	Deinited   its deinit has finished   traps           traps         nil
//	Freed      unowned count runs out    traps           -             nil
//	Dead       weak count runs out       traps           -             -
//
// With no unowned reference an object passes straight through Deinited, and with
// no weak reference straight through Freed.
//
// # Ordering
//
// In the terms of the Go memory model, each release is synchronised before the
// release that reports the deinit, and before an IsUnique that sees its effect.
package refcount
