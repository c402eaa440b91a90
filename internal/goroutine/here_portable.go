//go:build !(amd64 || arm64) || purego

package goroutine

import (
	"runtime"
	"unsafe"
)

// A Caller describes the function that called Here, and its goroutine.
type Caller struct{}

// Here describes its caller.
func Here() Caller { return Caller{} }

// Callers fills the start of pcs with return addresses, from that of the function that
// called Here outwards.
func (Caller) Callers(pcs []uintptr) { runtime.Callers(3, pcs) }

// Descriptor returns nil: the runtime's record of the goroutine is out of reach here.
func (Caller) Descriptor() unsafe.Pointer { return nil }

// An Owner identifies a goroutine, even after it has exited.
type Owner struct{ ID int64 }

// Nobody is no goroutine. Its ID is 0.
var Nobody Owner

// Self returns the calling goroutine.
func Self() Owner { return Owner{ID()} }

// IsCalling reports whether o is the calling goroutine.
func (o Owner) IsCalling() bool { return o.ID == ID() }

// A Site is a few return addresses, innermost first, up to the first zero. Here
// each inlined call takes one too.
type Site [8]uintptr

func (s *Site) calls(Owner) []uintptr { return s[:] }

// Record notes the calls that are under way.
func (Caller) Record(s *Site) { clear(s[runtime.Callers(2, s[:]):]) }

// Mark is Record without the function that called Here.
func (Caller) Mark(s *Site) { clear(s[runtime.Callers(3, s[:]):]) }

// A Local holds a T for each goroutine that asks. Its zero value is ready for
// use, and it must not be copied.
type Local[T any] struct{ byID byID[T] }

// Find returns nil, which means that Get is needed: there is no quicker way here.
func (l *Local[T]) Find(Caller) *T { return nil }

// Get returns the calling goroutine's value, made by create on first use.
func (l *Local[T]) Get(_ Caller, create func() *T) *T { return l.byID.get(ID(), create) }
