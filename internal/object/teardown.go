package object

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
)

// A teardown destroys everything that one release leaves unreferenced, in the
// order that Swift's recursion would, but on a stack of its own.
//
// Each step is recorded as taken before it can run a user's code or trap, so the
// loop can be entered again after a panic.
type teardown struct {
	stack []frame
	errs  []error
}

// A frame is an object, or a run of values, that is partly destroyed.
type frame struct {
	object *Header // to deallocate at the end; nil for values
	base   unsafe.Pointer
	layout *Layout
	left   int    // values after the one at base
	next   int32  // index of the next field; the deinits count up to it from below zero
	link   uint32 // 1 + the offset of the link that led here, or 0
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
		t.stack = append(t.stack, frame{base: base, layout: l, left: n - 1})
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
func (t *teardown) enter(h *Header, link uint32) {
	layout, deinits := h.class.Teardown, len(h.class.Deinits)
	if tag := h.loadTag(); tag&flagMask != 0 {
		h.announceDeinit()
		if tag&flagPartial != 0 {
			layout, deinits, link = h.class.Declared, 0, 0
		}
	}
	t.stack = append(t.stack, frame{object: h, base: h.Payload(), layout: layout, next: int32(-deinits), link: link})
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
	teardowns.Put(t)
	return err
}

func (t *teardown) loop() {
	for len(t.stack) > 0 {
		f := &t.stack[len(t.stack)-1]
		i := int(f.next)
		f.next++
		switch fields := f.layout.Fields; {
		case uint(i) < uint(len(fields)):
			field := &fields[i]
			p := unsafe.Add(f.base, field.Offset)
			switch link := uint32(field.Offset) + 1; {
			case field.Kind > KindLink:
				t.destroyField(field, p)
			case (*Strong)(p).h == nil:
			case field.Kind == KindStrong:
				t.release((*Strong)(p), 0)
			case link != f.link: // else it waits for the end of the frame
				t.release((*Strong)(p), link)
			}
		case i < 0:
			t.deinit(f.object, i)
		case f.left > 0:
			f.base, f.left, f.next = unsafe.Add(f.base, f.layout.Size), f.left-1, 0
		case f.object == nil:
			f.base = nil // the values may be many
			t.stack = t.stack[:len(t.stack)-1]
		case f.link == 0:
			t.stack = t.stack[:len(t.stack)-1]
			f.object.deallocClassInstance()
		default:
			t.followLink(f)
		}
	}
}

// release empties a strong field, and enters its object if that was the last reference.
func (t *teardown) release(field *Strong, link uint32) {
	s := *field
	*field = Strong{}
	if s.dropOnly() || s.drop(0) {
		t.enter(s.h, link)
	}
}

// followLink ends the frame of a node inside a linked list. As in Swift, the node
// is gone before the next one's deinit starts, so the stack stays flat.
func (t *teardown) followLink(f *frame) {
	h, link, top := f.object, f.link, len(t.stack)-1
	f.link = 0 // if the release traps, the frame ends as any other
	if next := (*Strong)(unsafe.Add(f.base, link-1)); next.h != nil {
		t.release(next, link)
	}
	t.stack = append(t.stack[:top], t.stack[top+1:]...)
	h.deallocClassInstance()
}

// deinit runs the deinit at index i from the end.
func (t *teardown) deinit(h *Header, i int) {
	deinits := h.class.Deinits
	if err := deinits[len(deinits)+i](h.Payload(), h.Borrow()); err != nil {
		t.errs = append(t.errs, fmt.Errorf("deinit of %v: %w", h.class, err))
	}
}

func (t *teardown) destroyField(field *Field, p unsafe.Pointer) {
	switch field.Kind {
	case KindWeak:
		(*Weak)(p).Release()
		return
	case KindUnowned:
		(*Unowned)(p).Release()
		return
	}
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
		t.stack = append(t.stack, frame{base: base, layout: layout, left: n - 1})
	}
}

// finishSlow completes the teardown while a panic or a Goexit unwinds through it.
// That first one goes on to the caller. Later panics go to the error handler.
func (t *teardown) finishSlow() {
	defer func() {
		// Work is left only if another deinit called Goexit. That cannot be stopped,
		// and each would nest deeper here, so each further one costs a goroutine.
		for len(t.stack) > 0 {
			var wg sync.WaitGroup
			wg.Go(t.drain)
			wg.Wait()
		}
		Report(errors.Join(t.errs...))
	}()
	t.drain()
}

func (t *teardown) drain() {
	for len(t.stack) > 0 {
		if err := Recovered(t.loop); err != nil {
			t.errs = append(t.errs, fmt.Errorf("teardown: %w", err))
		}
	}
}

// Recovered runs f, and returns its panic as an error.
func Recovered(f func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w", v)
		default:
			err = fmt.Errorf("panic: %v", v)
		}
	}()
	f()
	return nil
}
