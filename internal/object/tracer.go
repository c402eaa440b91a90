package object

import "sync/atomic"

// An Event is a step in the life of an object.
type Event uint8

// The events that a tracer is told of.
const (
	EventAlloc Event = iota
	EventRetain
	EventRelease
	EventSideTable
	EventWeakLoad
	EventDeinit
	EventDeinited
	EventFree
)

// An Interest says how closely a tracer follows an object.
type Interest uint64

const (
	// Ignored objects are not reported.
	Ignored Interest = 0
	// Sampled objects report EventDeinited alone.
	Sampled Interest = flagSampled
	// Traced objects report everything, and their memory is never reused.
	Traced Interest = flagTraced
)

// A Tracer follows objects for package inspect. Its methods run on the goroutine
// that caused the event, and must return normally.
type Tracer interface {
	// Adopt is offered each new object while there are adopters.
	Adopt(h *Header) Interest
	// Retained follows the gain of n strong counts. If they go to a handle, the
	// result is a number for that handle to carry, or 0.
	Retained(h *Header, event Event, n int, toHandle bool) (owner uint32)
	// Releasing comes before the loss of n strong counts, and can refuse it.
	// released, if not nil, is called afterwards, when the object may be gone.
	Releasing(h *Header, owner uint32, n int) (released func(), err error)
	// Notify follows each of the other events.
	Notify(h *Header, event Event)
	// History describes a traced object's past, for a message about a stale handle.
	History(h *Header) string
}

var (
	tracer   Tracer
	adopters int32 // atomic
)

// SetTracer installs the tracer. It is called while the program is initialised.
func SetTracer(t Tracer) { tracer = t }

// AddAdopters changes the number of reasons to offer new objects to the tracer.
func AddAdopters(delta int32) { atomic.AddInt32(&adopters, delta) }

// Adopting reports whether new objects are to be offered to the tracer.
func Adopting() bool { return atomic.LoadInt32(&adopters) != 0 }

// Trace starts to trace an object that the caller holds.
func (h *Header) Trace() { h.setFlag(flagTraced) }

// isTraced reports whether the tracer follows the counts, which an immortal
// object's never change.
func (h *Header) isTraced() bool { return h.loadTag()&(flagTraced|flagImmortal) == flagTraced }

// Owner returns the number that the tracer gave to this handle, or 0.
func (s Strong) Owner() uint32 { return uint32(s.token) >> ownerShift }

func (s Strong) adoptSlow() Strong {
	interest := tracer.Adopt(s.h)
	if interest == Ignored {
		return s
	}
	s.h.setFlag(uint64(interest))
	return s.h.newOwner(EventAlloc)
}

// newOwner returns the handle for a strong count that has just been added.
func (h *Header) newOwner(event Event) Strong {
	s := h.Borrow()
	if h.isTraced() {
		s.token |= uint64(tracer.Retained(h, event, 1, true)) << ownerShift
	}
	return s
}
