package object

import (
	"errors"
	"fmt"
	"log"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/refcount"
)

// The public packages export these errors, and describe them.
var (
	ErrNil         = errors.New("nil handle")
	ErrStale       = errors.New("stale handle")
	ErrEscaped     = errors.New("self escaped its deinit")
	ErrDeallocated = errors.New("unowned reference to a deallocated object")
	ErrRange       = errors.New("out of range")
)

// ErrorHandler takes the errors of teardowns that have no caller to return them to.
var ErrorHandler atomic.Pointer[func(error)]

// Report passes a teardown's error, if there is one, to the handler.
func Report(err error) {
	if err != nil {
		reportSlow(err)
	}
}

func reportSlow(err error) {
	if handler := ErrorHandler.Load(); handler != nil {
		(*handler)(err)
	} else {
		log.Printf("swiftrt: %v", err)
	}
}

func checkCount(n int) {
	if n < 0 {
		panic(trap.New(ErrRange, "a count of %d references is negative", n))
	}
}

// Fault explains why s, which is not valid, cannot be used. static is a nil
// pointer to the handle's type.
//
//go:noinline
func Fault(s Strong, static any) error {
	if s.h != nil {
		return s.staleFault()
	}
	return trap.Swift(ErrNil, trap.NilUnwrap,
		"nil handle to %s: the variable was never set, or Release, Close or Move has emptied it",
		typeName(static))
}

func (s Strong) staleFault() error {
	return trap.New(ErrStale, "stale handle to %v: the object has been deinitialised; "+
		"the handle is likely to be a copy or a borrow that was kept without Retain%s", s.Header().class, s.Header().history())
}

func (h *Header) history() string {
	if h.isTraced() {
		return hooks.Objects.History(h.Address())
	}
	return ""
}

func (h *Header) unownedFault() error {
	message := fmt.Sprintf("Fatal error: Attempted to read an unowned reference but object %p was already deallocated", h)
	return trap.Swift(ErrDeallocated, message, "an unowned reference to %v outlived the last strong one; "+
		"use a weak reference where the object can go first%s", h.class, h.history())
}

func (h *Header) escapedFault(count int) error {
	message := fmt.Sprintf("Object %p of class %s deallocated with non-zero retain count %d. "+
		"This object's deinit, or something called from it, may have created a strong reference to self "+
		"which outlived deinit, resulting in a dangling reference.", h, h.class.Name, count)
	return trap.Swift(ErrEscaped, message, "%v was retained during its Deinit, and not released again", h.class)
}

// countFault explains an error from the count of the given kind.
func (h *Header) countFault(err error, kind string) error {
	return countFault(err, kind, h.class.String())
}

func (w Weak) fault(err error, kind string) error {
	if h := w.Target(); h != nil {
		return h.countFault(err, kind)
	}
	return countFault(err, kind, "a freed object")
}

func countFault(err error, kind, class string) error {
	if !errors.Is(err, refcount.ErrOverflow) {
		return trap.New(err, "more %s references to %s were released than retained; "+
			"a copied or borrowed handle is likely to have been released", kind, class)
	}
	message := trap.StrongOverflow
	if kind != "strong" {
		message = "Fatal error: Object's " + kind + " reference was retained too many times"
	}
	return trap.Swift(err, message, "the %s count of %s is full; a loop is likely to retain it without releasing", kind, class)
}
