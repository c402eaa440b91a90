// Package conformance holds the library to what real Swift did, through the
// public API alone. It has tests and nothing else.
//
// TestTraces replays recordings of Swift's runtime, operation by operation, from
// testdata/traces or from the folder that the environment variable SWIFTRT_TRACES
// names. TestBehaviours runs a Go port of each program in testdata/behaviours
// and testdata/mapping, and compares what it prints with what Swift printed.
// testdata/README.md gives both formats. A third test holds each row of the language
// table in docs/swift-to-go.md to the port that it names.
package conformance
