// Package bench times the library through its public API, with default
// settings. A benchmark that shares its name with a row of the Swift programs in
// swift/peer does the same work as that row.
package bench
