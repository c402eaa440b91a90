package object

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/prefetch"
)

// A teardown destroys everything that one release leaves unreferenced, in the order that
// Swift's recursion would, but on a stack of its own. It is _swift_release_dealloc, and
// the deallocating deinits that Swift's compiler writes.
//
// Each step is recorded as taken before it can run a user's code or trap, so the loop can
// be entered again after a panic.
type teardown struct {
	top    frame         // its layout is nil when nothing is left
	deinit *class.Deinit // the next to run on the top frame's object
	*stack               // nil until there is more than one frame
	errs   []error
}

// A frame is something that is partly destroyed. Go keeps up to four fields in registers.
type frame struct {
	layout *layout.Layout // of the object or of each value, or else takenHandles
	base   unsafe.Pointer // of the payload or of the value under way
	next   int            // the index of the next field to release
	left   int            // values or handles, with the one under way; 0 for an object
}

// takenHandles marks a frame that stands for the last few of stack.handles.
var takenHandles = new(layout.Layout)

// needsNoTeardown reports whether a deiniting object has no deinit to run, no handle to
// release and nobody to tell. Skipping the teardown then is half of AllocRelease.
func (h *Header) needsNoTeardown() (bare bool) {
	inline.Body(func() {
		if h.class.Deinit != nil || h.initDepth != 0 {
			return
		}
		fields := h.class.Teardown.Fields
		for i := range fields {
			if fields[i].Kind > layout.Unowned || *(*unsafe.Pointer)(unsafe.Add(h.Payload(), fields[i].Offset)) != nil {
				return
			}
		}
		flags := h.loadTag() & flagMask
		bare = flags == 0 || flags == flagSideTable && h.sideTable().observers.Load() == nil
	})
	return bare
}

// destroy tears down an object that has just become deiniting, and returns the errors of
// the deinits.
func (h *Header) destroy() error {
	var t teardown
	return t.run(h)
}

// DestroyValues releases the handles in n values on the heap, and empties those handles.
func DestroyValues(l *layout.Layout, base unsafe.Pointer, n int) {
	if n > 0 && len(l.Fields) > 0 {
		t := teardown{top: frame{layout: l, base: base, left: n}}
		Report(t.run(nil))
	}
}

// run destroys the object, if there is one, and then the top frame.
func (t *teardown) run(h *Header) error {
	defer func() {
		if t.top.layout != nil || t.errs != nil { // loop did not return
			new(*t).finishSlow()
		}
	}()
	if h != nil {
		t.enterObject(h)
	}
	if t.loop(); t.stack != nil {
		recycleStack(t.stack)
	}
	if errs := t.errs; errs != nil {
		t.errs = nil
		return errors.Join(errs...)
	}
	return nil
}

func (t *teardown) loop() {
	for f := &t.top; f.layout != nil; {
		for t.deinit != nil {
			t.runDeinit()
		}
		switch {
		case !t.releaseFields():
		case f.left == 0:
			h := headerOf(f.base)
			t.pop()
			h.deallocClassInstance()
		case f.layout == takenHandles:
			t.releaseTaken()
		case f.left > 1:
			f.base, f.next, f.left = unsafe.Add(f.base, f.layout.Size), 0, f.left-1
		default:
			t.pop()
		}
	}
}

// releaseFields goes on with the top frame's fields, until one may have pushed a frame.
func (t *teardown) releaseFields() (finished bool) {
	inline.Body(func() { // with the inlined release, this is a fifth of ResourceLife
		f := &t.top
		fields, base := f.layout.Fields, f.base
		for finished = true; finished && f.next < len(fields); {
			field := &fields[f.next]
			f.next++
			switch p := unsafe.Add(base, field.Offset); {
			case field.Kind > layout.Unowned:
				t.enterContainer(field, p)
				finished = false
			case *(*unsafe.Pointer)(p) == nil: // every word starts with its pointer
			case field.Kind >= layout.Weak:
				releaseWord(field.Kind, p)
			default:
				(*Strong)(p).Release(func(s Strong, after int64) { finished = !t.releaseSlow(s, after, field) })
			}
		}
	})
	return finished
}

func headerOf(payload unsafe.Pointer) *Header {
	return (*Header)(unsafe.Add(payload, -int(HeaderSize)))
}

func (t *teardown) runDeinit() {
	inline.Body(func() {
		deinit, h := t.deinit, headerOf(t.top.base)
		t.deinit = deinit.Next
		if err := deinit.Run(h.Payload(), h.Address(), uint64(h.loadTag()&^flagMask)); err != nil {
			t.errs = append(t.errs, fmt.Errorf("deinit of %v: %w", h.class, err))
		}
	})
}

func (t *teardown) releaseTaken() {
	if t.top.left--; t.top.left == 0 {
		t.pop()
	}
	last := len(t.handles) - 1
	next := t.handles[last]
	t.handles[last], t.handles = handle{}, t.handles[:last]
	if next.kind >= layout.Weak {
		releaseWord(next.kind, unsafe.Pointer(&next.word))
	} else {
		t.releaseSlow(next.word, 0, next.link)
	}
}

// releaseSlow is ReleaseSlow for a handle from field, which may be nil. It leaves the
// object's teardown to t, and reports whether it may have pushed a frame for that.
func (t *teardown) releaseSlow(s Strong, after int64, field *layout.Field) (pushed bool) {
	if !s.releaseOnly(after) && !s.decrement(after) {
		return false
	}
	h := s.Header()
	if t.stack != nil {
		// Objects that die together were mostly made together, but a tree is not visited in
		// an order that the processor's own prefetcher follows. This is half of BinaryTrees.
		prefetch.Around(uintptr(s.h))
	}
	isLink := field != nil && field.Kind == layout.Link
	if isLink {
		t.holdSuccessor(h, field)
	}
	if h.needsNoTeardown() {
		h.deallocClassInstance()
		return isLink
	}
	t.enterObject(h)
	return true
}

// holdSuccessor keeps the node after a list's dying node until that one has gone, as
// Swift's deinit of a list does. So the stack stays flat. A stale link is left for the
// node's own teardown to report.
func (t *teardown) holdSuccessor(node *Header, link *layout.Field) {
	field := (*Strong)(unsafe.Add(node.Payload(), link.Offset))
	next := *field
	switch {
	case !next.IsValid():
		return
	case node.class.Deinit == nil && !next.Header().isTraced():
		*field = Strong{} // nothing will look at the link, so its count can move
	default:
		next = next.Retain(RetainSlow)
	}
	t.needStack()
	t.handles = append(t.handles, handle{layout.Link, link, next})
	t.push(frame{layout: takenHandles, left: 1})
}

// enterObject announces that the object is deiniting, and makes it the top frame.
func (t *teardown) enterObject(h *Header) {
	fields, tag := h.class.Teardown, h.loadTag()
	if t.deinit = h.class.Deinit; h.initDepth != 0 {
		fields, t.deinit, h.initDepth = h.class.PartialTeardown(int(h.initDepth)-1), nil, 0
	}
	t.push(frame{layout: fields, base: h.Payload()})
	if tag&flagSideTable != 0 {
		h.sideTable().observers.Load().begin()
	}
	if tag&flagTraced != 0 {
		hooks.Objects.Notify(h.Address(), hooks.Deinit)
	}
}

// enterContainer takes every handle out of a container, before any deinit can change it.
func (t *teardown) enterContainer(field *layout.Field, p unsafe.Pointer) {
	if field.Kind == layout.Storage {
		if s := *(*[]struct{})(p); len(s) > 0 { // every slice has the same header
			t.push(frame{left: len(s), layout: field.Elem, base: unsafe.Pointer(unsafe.SliceData(s))})
		}
		return
	}
	t.needStack()
	before := len(t.handles)
	err := t.walker.Field(field, p)
	if err != nil && t.top.left == 0 {
		err = fmt.Errorf("%w (in %v%s)", err, headerOf(t.top.base).class, field.Path)
	}
	if taken := t.handles[before:]; len(taken) > 0 {
		slices.Reverse(taken)
		t.push(frame{layout: takenHandles, left: len(taken)})
	}
	if err != nil {
		panic(err)
	}
}
