// Package alloc supplies memory, as Heap.cpp does in the Swift runtime.
//
// [SlowAlloc] and [SlowDealloc] manage raw blocks outside the Go heap, with no
// cgo. The collector neither scans, counts nor frees a block, so it must not hold
// the only pointer to a Go value. [ReadStats] reports what is in use, and
// [SetLimit] caps it. [SlowAllocTyped] is for memory that does hold Go values, such
// as every heap object. It is on the Go heap, where a [Pool] can reuse it.
//
// # Where a block comes from
//
// A block of up to 1 MiB belongs to a size class, and comes from the cache of the
// current P with no lock. The caches trade blocks with spans, which are runs of
// memory that one class has cut up. Spans, and blocks of up to 8 MiB, are carved
// from 32 MiB segments. Anything larger is mapped on its own.
//
// SlowDealloc itself returns idle memory to the system, with no help from the
// collector or a background goroutine. It keeps back at most 12 MiB, and 2 MiB for
// each P, beside any pages that the system declines to take, such as locked ones.
// Segments keep their addresses for good, and on Windows 128 KiB of committed memory.
//
// Under the race detector, and on systems that cannot map memory, each block is
// instead a fresh allocation on the Go heap.
package alloc
