// Package percpu gives a goroutine brief, exclusive use of a small integer, so
// that a cache can keep one unsynchronised slot for each.
//
// Between Pin and Unpin the caller must not block, panic, pin again or run a
// user's code. An Unpin happens before the next Pin that returns the same index.
// The largest index can grow while the program runs, as GOMAXPROCS can.
package percpu

// CacheLine is the distance that keeps two slots from sharing a cache line, on
// processors with 128-byte lines and on those that fetch lines in pairs.
const CacheLine = 128
