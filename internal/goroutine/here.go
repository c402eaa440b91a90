//go:build (amd64 || arm64) && !purego

package goroutine

import "unsafe"

// A Caller describes the function that called Here, and its goroutine. It points
// into the stack, so it may be passed down but not stored or returned.
type Caller struct {
	descriptor unsafe.Pointer // the runtime's g, which is reused but never moved or freed
	frame      *frame
	pc         uintptr // where Here returns to
}

// A frame is what a frame pointer points at, on both amd64 and arm64.
type frame struct {
	parent *frame // nil in a goroutine's first function
	pc     uintptr
}

// Here describes its caller.
func Here() Caller

// idOffset is where a descriptor holds its goroutine's id. If that is unknown,
// it selects the first word, an address on the stack, which equals no id.
var idOffset, idOffsetKnown = findIDOffset(traceID)

// searched is how many words of a descriptor are searched. A descriptor is about
// twice as long, so all of them can be read.
const searched = 28

// findIDOffset looks for the one word that holds id's result in the descriptors
// of several goroutines.
func findIDOffset(id func() int64) (offset uintptr, ok bool) {
	const probes = 3
	var votes [searched]int
	for range probes {
		done := make(chan struct{})
		go func() {
			defer close(done)
			want := id()
			for i := range votes {
				if word(Here().descriptor, uintptr(i)*8) == want {
					votes[i]++
				}
			}
		}()
		<-done
	}
	for i, n := range votes {
		if n == probes {
			if ok {
				return 0, false
			}
			offset, ok = uintptr(i)*8, true
		}
	}
	return offset, ok
}

// word reads the descriptor, at an offset within the words that are searched.
func word(descriptor unsafe.Pointer, offset uintptr) int64 {
	return *(*int64)(unsafe.Add(descriptor, offset))
}

// An Owner identifies a goroutine, even after it has exited.
type Owner struct {
	ID         int64
	descriptor *stackBounds
}

// stackBounds is how every descriptor starts, which runtime/cgo relies on too.
type stackBounds struct{ low, high uintptr }

// Nobody is no goroutine. Its ID is 0.
var Nobody = Owner{descriptor: new(stackBounds)}

// Self returns the calling goroutine.
func Self() Owner { return Owner{ID(), (*stackBounds)(Here().descriptor)} }

// IsCalling reports whether o is the calling goroutine. After false, only ID can
// tell. It makes no call, but asks whether a local variable lies in the stack of
// o's descriptor, and whether that descriptor is still o's.
//
// A descriptor is never freed, so any goroutine may read it. But one that asks
// about another at the instant that the other's stack moves or is freed can see
// stale bounds, and get true. So it serves to catch misuse, never to synchronise.
func (o Owner) IsCalling() bool {
	var local byte
	at, d := uintptr(unsafe.Pointer(&local)), o.descriptor
	return d.low <= at && at < d.high && word(unsafe.Pointer(d), idOffset) == o.ID
}

// A Site says where a call was made. After Record it is four return addresses,
// innermost first, which are few enough never to leave the Go frames of a cgo
// callback. Any that follow the one into runtime.goexit are stale. After Mark it is
// a zero, and then how deep in the stack the marked frame lies.
type Site [4]uintptr

// Record notes the call of Here and the three calls that led to it.
func (c Caller) Record(s *Site) {
	f := c.frame
	s[0], s[1] = c.pc, f.pc
	if f = f.parent; f != nil {
		s[2] = f.pc
		if f = f.parent; f != nil {
			s[3] = f.pc
		}
	}
}

// Mark is a cheaper Record that sees more calls, for a site that is read only until
// the function that called Here returns. That function must not be inlined.
func (c Caller) Mark(s *Site) { s[0], s[1] = 0, c.depth() }

// depth is the frame's distance from the base of its stack, which stays the same
// when the stack moves.
func (c Caller) depth() uintptr {
	return (*stackBounds)(c.descriptor).high - uintptr(unsafe.Pointer(c.frame))
}

// calls returns the return addresses of a site that owner noted, up to any zero.
func (s *Site) calls(owner Owner) []uintptr {
	if s[0] != 0 {
		return s[:]
	}
	if owner.ID != ID() { // another goroutine's stack cannot be read
		return nil
	}
	pcs, c := make([]uintptr, maxCalls), Here()
	c.frame = (*frame)(unsafe.Add(unsafe.Pointer(c.frame), c.depth()-s[1])) // it is still on this stack
	c.Callers(pcs)
	return pcs
}
