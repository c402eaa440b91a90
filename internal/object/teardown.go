package object

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/prefetch"
)

// A teardown destroys everything that one release leaves unreferenced, in the
// order that Swift's recursion would, but on a stack of its own.
//
// Each step is recorded on the stack as taken before it can run a user's code or
// trap, so the loop can be entered again after a panic.
type teardown struct {
	stack      []frame
	successors []Strong // one for each frame that a link led to
	errs       []error

	// Dead objects wait here, to go back to their pools under one pin.
	dead  [32]*Header
	deads uint
}

// A frame is an object, or a run of values, that is partly destroyed.
type frame struct {
	step *step // the next to take
	base unsafe.Pointer
	// For values, left counts those after the one at base. For an object, it is 1 +
	// the offset of the link that led to it, or 0.
	left uintptr
}

// maxIdleFrames bounds the stack that a pooled teardown keeps.
const maxIdleFrames = 1024

var teardowns = alloc.Pool[teardown]{Size: maxIdleFrames * unsafe.Sizeof(frame{})}

// destroy tears down an object that has just become deiniting.
func (h *Header) destroy() error {
	st := h.firstStep()
	switch {
	case st.kind == kindDealloc:
		h.deallocClassInstance()
		return nil
	case len(h.class.Teardown) == 0:
		return h.destroyLeaf(st)
	}
	return run(frame{st, h.Payload(), 0})
}

// destroyLeaf runs the program of an object with no handles, which needs no stack
// unless a deinit does not return.
func (h *Header) destroyLeaf(st *step) error {
	var errs []error
	finished := false
	defer func() {
		if !finished {
			t := &teardown{errs: errs}
			if st != nil {
				t.push(frame{st, h.Payload(), 0})
			}
			t.finishSlow()
		}
	}()
	for st.kind == kindDeinit {
		deinit := st.deinit
		st = st.next()
		if err := deinit(h.Payload(), h.Borrow()); err != nil {
			errs = append(errs, h.deinitFault(err))
		}
	}
	st = nil
	h.deallocClassInstance()
	if finished = true; errs == nil {
		return nil
	}
	return errors.Join(errs...)
}

// DestroyValues releases the handles in n values on the heap, and empties them.
func DestroyValues(l *Layout, base unsafe.Pointer, n int) {
	if n > 0 && len(l.Fields) > 0 {
		Report(run(frame{l.program, base, uintptr(n - 1)}))
	}
}

// firstStep announces that the object is deiniting, and returns its program.
func (h *Header) firstStep() *step {
	tag := h.loadTag()
	if tag&flagSideTable != 0 && h.sideTable().mourners.Load() != nil {
		h.sideTable().mourners.Load().mourn()
	}
	if tag&flagTraced != 0 {
		tracer.Notify(h, EventDeinit)
	}
	if tag&flagPartial != 0 {
		return h.class.partial
	}
	return h.class.program
}

func (t *teardown) push(f frame) {
	if n := len(t.stack); n == cap(t.stack) {
		t.stack = slices.Grow(t.stack, n+16) // append would grow a deep stack by only a quarter
	}
	t.stack = append(t.stack, f)
}

// run destroys f and all that it leads to, and returns the errors of the deinits.
func run(f frame) error {
	t, finished := teardowns.Get(), false
	defer func() {
		if !finished {
			t.finishSlow()
		}
	}()
	if !t.stepQuickly(f.step, f.base, f.left, 0) {
		slices.Reverse(t.stack)
		t.stepSlow()
		t.loop()
	}
	finished = true

	var err error
	if t.errs != nil {
		err, t.errs = errors.Join(t.errs...), nil
	}
	if cap(t.stack) > maxIdleFrames {
		t.stack, t.successors = nil, nil
	}
	for used := t.stack[:cap(t.stack)]; len(used) > 0 && used[0].base != nil; used = used[1:] {
		used[0].base = nil // an idle teardown must not keep a large container alive
	}
	t.bury()
	teardowns.Put(t)
	return err
}

func (t *teardown) loop() {
	for len(t.stack) > 0 {
		top := len(t.stack) - 1
		if f := t.stack[top]; f.step.kind != kindDeinit {
			if t.stack = t.stack[:top]; t.stepQuickly(f.step, f.base, f.left, 0) {
				continue
			}
			slices.Reverse(t.stack[top:])
		}
		t.stepSlow()
	}
}

// fetchAhead prefetches for a large teardown. Objects that were made together tend
// to be neighbours and to die together, but a tree is not visited in an order that
// the processor's own prefetcher can follow. So if a full batch of dead objects is
// compact, the next but one is likely to lie as far on again.
func (t *teardown) fetchAhead() {
	first, last := uintptr(t.dead[0].Address()), uintptr(t.dead[len(t.dead)-1].Address())
	if lines := int((max(first, last) - min(first, last)) / prefetch.LineSize); lines <= 2*len(t.dead) {
		prefetch.Lines(min(first, last)+2*(last-first), lines+2)
	}
}

// bury returns the waiting objects to their pools.
func (t *teardown) bury() {
	for dead := t.dead[:t.deads]; len(dead) > 0; {
		class, n := dead[0].class, 1
		for n < len(dead) && dead[n].class == class {
			n++
		}
		pin := percpu.Pin()
		n = class.Stacks().At(pin).PushAll(unsafe.Slice((*unsafe.Pointer)(unsafe.Pointer(&dead[0])), n))
		percpu.Unpin(pin)
		if n == 0 {
			class.pool.Put(dead[0])
		}
		dead = dead[max(n, 1):]
	}
	t.deads = 0
}
