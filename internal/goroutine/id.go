// Package goroutine tells goroutines apart, keeps a value for each, and finds
// the line that called the library.
//
// On amd64 and arm64 a few instructions read the goroutine's descriptor and the
// frame pointer. Other targets, and the purego build tag, get the same answers
// more slowly, from package runtime.
package goroutine

import (
	"bytes"
	"runtime"
	"strconv"
	"sync"
)

// quickIDWorks is false if a Go release has moved the field that quickID reads.
var quickIDWorks = agreesWithTrace(quickID)

// ID returns the number that stack traces give the calling goroutine. It is
// positive, and no other goroutine of the process ever has it.
func ID() int64 {
	if quickIDWorks {
		return quickID()
	}
	return traceID()
}

// agreesWithTrace reports whether id gives the stack trace's number. It asks on
// two goroutines, because many a wrong field holds the first one's number, 1.
func agreesWithTrace(id func() int64) bool {
	other := make(chan bool)
	go func() { other <- id() == traceID() }()
	return <-other && id() == traceID()
}

// runtime.Stack makes its buffer escape, so the buffers are reused.
var headers = sync.Pool{New: func() any { return new([64]byte) }}

// traceID reads the calling goroutine's number from its stack trace.
func traceID() int64 {
	buf := headers.Get().(*[64]byte)
	defer headers.Put(buf)
	id, ok := parseHeader(buf[:runtime.Stack(buf[:], false)])
	if !ok {
		panic("swiftrt: no goroutine number in the stack trace " + strconv.Quote(string(buf[:])))
	}
	return id
}

// parseHeader reads the number in a line such as "goroutine 7 [running]:".
func parseHeader(line []byte) (id int64, ok bool) {
	rest, ok := bytes.CutPrefix(line, []byte("goroutine "))
	if !ok {
		return 0, false
	}
	digits, _, _ := bytes.Cut(rest, []byte(" "))
	id, err := strconv.ParseInt(string(digits), 10, 64)
	return id, err == nil
}
