// Package swiftrt is the root of a library that emulates the memory model of the
// Swift runtime. It has no code of its own. The packages are:
//
//   - heapobject: counted objects with a deterministic Deinit, classes, boxes,
//     closures, buffers and counted bytes. Start here.
//   - weak: weak and unowned references, and a weak-valued cache.
//   - cow: an array and a dictionary with value semantics.
//   - property: static, stored, computed, observed and lazy properties.
//   - inspect: leak checks, cycles, graphs, watchers and profiles.
//   - metadata: the record of each class, and the rules for fields and Deinit.
//   - refcount, alloc, once and exclusivity: the counts, swift_slowAlloc,
//     swift_once and access checks, each usable alone.
//   - sil: a parser and an interpreter for the Swift compiler's SIL.
//
// The command cmd/arcvet finds ownership mistakes before a program runs, and cmd/silrun
// runs a Swift program on this runtime.
package swiftrt
