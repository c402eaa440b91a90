//go:build (amd64 || arm64) && !purego

package goroutine

import "unsafe"

// Callers fills the start of pcs with return addresses, from that of the function that
// called Here outwards.
func (c Caller) Callers(pcs []uintptr) {
	// Beyond a cgo callback a parent may be any number, so only one that lies further up
	// this stack is followed. The loop makes no call, so the stack stays put.
	f, last := c.frame, (*stackBounds)(c.descriptor).high-unsafe.Sizeof(frame{})
	for i := range pcs {
		pcs[i] = f.pc
		if at := uintptr(unsafe.Pointer(f.parent)); at <= uintptr(unsafe.Pointer(f)) || at > last {
			break
		}
		f = f.parent
	}
}

// Descriptor returns the runtime's record of the goroutine, or nil on a target where
// it is out of reach.
func (c Caller) Descriptor() unsafe.Pointer { return c.descriptor }
