package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/refcount"
)

// deallocClassInstance runs when the deinits have run and the fields are released. From
// here on, every strong handle to the object is stale. It is swift_deallocClassInstance.
func (h *Header) deallocClassInstance() {
	inline.Part(func() { // the calls are a fifth of AllocRelease
		// The word is read first: whoever set a flag held a count, which it has since released.
		if h.word().Load() != countword.Initial|countword.Deiniting || h.loadTag()&flagMask != 0 {
			h.deallocSlow()
			return
		}
		// Nothing else refers to the object, so no locked instruction is needed.
		h.tag += generationOne + flagDeinited                       // Deiniting to Deinited
		h.word().Bits = countword.PureDealloc | countword.Deiniting // and on to Dead
		if h.class.Recycled {
			h.recycle()
		}
	})
}

func (h *Header) deallocSlow() {
	bits, tag := h.counts.Bits(), h.loadTag()
	if bits.CanBeFreedNow() && tag&flagTraced == 0 {
		h.tag += generationOne + flagDeinited // Deiniting to Deinited
	} else {
		atomic.AddUint32(&h.tag, generationOne+flagDeinited) // unowned references and watchers may be reading it
	}
	if tag&(flagTraced|flagSampled) != 0 {
		hooks.Objects.Notify(h.Address(), hooks.Deinited)
	}
	if tag&flagSideTable != 0 && h.sideTable().observers.Load() != nil {
		defer h.sideTable().observers.Load().finish()
	}
	if bits.Strong() > 1 {
		panic(h.escapedFault(bits.Strong())) // the memory is never reused
	}
	h.releaseUnowned(1)
}

// releaseUnowned gives up n unowned counts, and frees the object after the last. An
// ordinary object is then left to the collector. It is swift_unownedRelease_n.
func (h *Header) releaseUnowned(n int) {
	shouldFree, err := h.counts.ReleaseUnowned(n)
	if err != nil {
		panic(h.countFault(err, "unowned"))
	}
	if !shouldFree {
		return
	}
	if side := h.sideTable(); side != nil {
		side.object = nil
	}
	if h.loadTag()&flagTraced != 0 {
		hooks.Objects.Notify(h.Address(), hooks.Free)
	} else if h.class.Recycled {
		h.counts = refcount.Inline{} // drops the side table
		h.counts.Start(countword.PureDealloc | countword.Deiniting)
		h.recycle()
	}
}

// recycle returns the memory of a freed object to its class's pool, unless its
// generation could wrap around. It is swift_deallocObject.
func (h *Header) recycle() {
	inline.Body(func() {
		if c := h.class; (c.Reset == nil || c.Reset(h.Payload())) && int32(h.tag) >= 0 {
			c.Memory.Pool.Put((*byte)(unsafe.Pointer(h)))
		}
	})
}
