package object

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/percpu"
)

// A teardown destroys everything that one release leaves unreferenced, in the
// order that Swift's recursion would, but on a stack of its own.
//
// Each step is recorded on the stack as taken before it can run a user's code or
// trap, so the loop can be entered again after a panic.
type teardown struct {
	stack []frame
	errs  []error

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
	if h.class.plain {
		h.announceDeinit()
		h.deallocClassInstance()
		return nil
	}
	t := teardowns.Get()
	t.enter(h, 0)
	return t.run()
}

// DestroyValues releases the handles in n values on the heap, and empties them.
func DestroyValues(l *Layout, base unsafe.Pointer, n int) {
	if n > 0 && len(l.Fields) > 0 {
		t := teardowns.Get()
		t.push(frame{l.program, base, uintptr(n - 1)})
		Report(t.run())
	}
}

func (h *Header) announceDeinit() {
	if h.loadTag()&(flagSideTable|flagTraced) != 0 {
		h.announceSlow()
	}
}

func (h *Header) announceSlow() {
	if side := h.sideTable(); side != nil {
		side.mourn()
	}
	if h.isTraced() {
		tracer.Notify(h, EventDeinit)
	}
}

// enter starts on an object that has just become deiniting.
func (t *teardown) enter(h *Header, link uintptr) {
	f := frame{h.class.program, h.Payload(), link}
	if tag := h.loadTag(); tag&flagMask != 0 {
		h.announceDeinit()
		if tag&flagPartial != 0 {
			f.step, f.left = h.class.partial, 0
		}
	}
	t.push(f)
}

func (t *teardown) push(f frame) {
	if n := len(t.stack); n == cap(t.stack) {
		t.stack = slices.Grow(t.stack, n+16) // append would grow a deep stack by only a quarter
	}
	t.stack = append(t.stack, f)
}

func (t *teardown) run() error {
	finished := false
	defer func() {
		if !finished {
			t.finishSlow()
		}
	}()
	t.loop()
	finished = true

	var err error
	if t.errs != nil {
		err, t.errs = errors.Join(t.errs...), nil
	}
	if cap(t.stack) > maxIdleFrames {
		t.stack = nil
	}
	t.bury()
	teardowns.Put(t)
	return err
}

// loop keeps the top frame in registers for the steps that can neither trap nor
// call out, and puts it back on the stack for the rest.
func (t *teardown) loop() {
	for len(t.stack) > 0 {
		top := len(t.stack) - 1
		f := t.stack[top]
		t.stack = t.stack[:top]
		for {
			st := f.step
			if st.kind == KindStrong {
				field := (*Strong)(unsafe.Add(f.base, st.offset))
				s := *field
				if s.h == nil {
					f.step = st.next()
					continue
				}
				if n := len(t.stack); n < cap(t.stack) && s.dropOnly() {
					*field = Strong{}
					t.stack = t.stack[:n+1]
					t.stack[n] = frame{st.next(), f.base, f.left}
					f = frame{s.h.class.program, s.h.Payload(), 0}
					continue
				}
			} else if st.kind == kindDealloc && f.left == 0 {
				h := headerOf(f.base)
				if !h.isOrdinary() {
					h.deallocClassInstance()
					break
				}
				if h.class.zero(h.class.clear, f.base); h.vacate() {
					t.dead[t.deads%uint(len(t.dead))] = h
					if t.deads++; t.deads == uint(len(t.dead)) {
						t.bury()
					}
				}
				break
			}
			t.stepSlow(f)
			break
		}
	}
}

// headerOf is the inverse of Payload.
func headerOf(payload unsafe.Pointer) *Header {
	return (*Header)(unsafe.Add(payload, -int(HeaderSize)))
}

// bury returns the waiting objects to their pools.
func (t *teardown) bury() {
	for dead := t.dead[:t.deads]; len(dead) > 0; {
		pin := percpu.Pin()
		for len(dead) > 0 && dead[0].class.stacks().At(pin).Push(dead[0].Address()) {
			dead = dead[1:]
		}
		percpu.Unpin(pin)
		if len(dead) > 0 {
			dead[0].class.pool.Put(dead[0])
			dead = dead[1:]
		}
	}
	t.deads = 0
}

// stepSlow takes the next step of f, which is not on the stack.
func (t *teardown) stepSlow(f frame) {
	st := f.step
	switch st.kind {
	case kindDealloc:
		t.followLink(f)
		return
	case kindNextValue:
		if f.left > 0 {
			t.push(frame{st.first, unsafe.Add(f.base, st.offset), f.left - 1})
		} else if top := len(t.stack); top < cap(t.stack) {
			t.stack[:top+1][top].base = nil // an idle teardown must not keep many values alive
		}
		return
	}
	t.push(frame{st.next(), f.base, f.left})
	switch p := unsafe.Add(f.base, st.offset); st.kind {
	case kindDeinit:
		h := headerOf(f.base)
		if err := st.deinit(f.base, h.Borrow()); err != nil {
			t.errs = append(t.errs, fmt.Errorf("deinit of %v: %w", h.class, err))
		}
	case KindStrong:
		t.release((*Strong)(p), 0)
	case KindLink:
		if link := st.offset + 1; link != f.left { // else it waits for the end of the frame
			t.release((*Strong)(p), link)
		}
	case KindWeak:
		(*Weak)(p).Release()
	case KindUnowned:
		(*Unowned)(p).Release()
	default:
		t.enterContainer(st.field, p)
	}
}

// release empties a strong field, and enters its object if that was the last reference.
func (t *teardown) release(field *Strong, link uintptr) {
	s := *field
	*field = Strong{}
	if s.h != nil && (s.dropOnly() || s.drop()) {
		t.enter(s.h, link)
	}
}

// followLink ends the frame of a node inside a linked list. As in Swift, the node
// is gone before the next one's deinit starts, so the stack stays flat.
func (t *teardown) followLink(f frame) {
	top := len(t.stack)
	t.push(frame{f.step, f.base, 0})
	t.release((*Strong)(unsafe.Add(f.base, f.left-1)), f.left)
	if len(t.stack) > top+1 {
		t.stack[top], t.stack[top+1] = t.stack[top+1], t.stack[top]
	}
}

func (t *teardown) enterContainer(field *Field, p unsafe.Pointer) {
	base, n, layout, err := field.Elements(p)
	switch field.Kind {
	case KindMap:
		field.Value(p).Clear()
	case KindPointer, KindInterface:
		field.Value(p).SetZero() // so that a ring of them is followed once
	}
	if err != nil {
		panic(err)
	}
	if n > 0 {
		t.push(frame{layout.program, base, uintptr(n - 1)})
	}
}
