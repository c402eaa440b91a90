package object

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/layout"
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

// A frame is something that is partly destroyed.
type frame struct {
	kind   frameKind
	next   int32          // the index of the next field to release
	left   int            // values or handles, with the one under way
	layout *layout.Layout // of the object or of each value
	base   unsafe.Pointer // of the payload or of the value under way
}

type frameKind uint8

const (
	objectFrame  frameKind = iota
	valuesFrame            // values in a row
	handlesFrame           // the last few of stack.handles
)

// noFields is the layout of a handlesFrame.
var noFields layout.Layout

// A stack holds what waits below the top frame.
type stack struct {
	frames  []frame
	handles []handle // taken out of their containers; the last is released first
	walker  layout.Walker
}

// A handle is a word of any kind.
type handle struct {
	kind layout.Kind
	link uintptr // for a layout.Link, its offset in a node
	word Strong  // the others are no larger, and start with a pointer too
}

// maxIdle bounds the frames and the handles that a pooled stack has room for.
const maxIdle = 1024

var stacks = alloc.Pool[stack]{Size: maxIdle * unsafe.Sizeof(frame{})}

// destroy tears down an object that has just become deiniting, and returns the errors of
// the deinits.
func (h *Header) destroy() error {
	var t teardown
	t.enterObject(h)
	return t.run()
}

// DestroyValues releases the handles in n values on the heap, and empties those handles.
func DestroyValues(l *layout.Layout, base unsafe.Pointer, n int) {
	if n > 0 && len(l.Fields) > 0 {
		t := teardown{top: frame{kind: valuesFrame, left: n, layout: l, base: base}}
		Report(t.run())
	}
}

func (t *teardown) run() error {
	returned := false
	defer func() {
		if !returned {
			new(*t).finishSlow()
		}
	}()
	t.loop()
	if returned = true; t.stack != nil {
		t.stack.recycle()
	}
	if t.errs == nil {
		return nil
	}
	return errors.Join(t.errs...)
}

func (t *teardown) loop() {
	for f := &t.top; f.layout != nil; {
		for t.deinit != nil {
			t.runDeinit()
		}
		fields := f.layout.Fields
		if int(f.next) >= len(fields) {
			t.endFields()
			continue
		}
		field := &fields[f.next]
		f.next++
		if p := unsafe.Add(f.base, field.Offset); field.Kind > layout.Unowned {
			t.enterContainer(field, p)
		} else if *(*unsafe.Pointer)(p) != nil {
			t.release(field.Kind, p, field.Offset)
		}
	}
}

func (t *teardown) runDeinit() {
	deinit, h := t.deinit, (*Header)(unsafe.Add(t.top.base, -int(HeaderSize)))
	t.deinit = deinit.Next
	if err := deinit.Run(h.Payload(), h.Address(), h.loadTag()&^lowMask); err != nil {
		t.errs = append(t.errs, fmt.Errorf("deinit of %v: %w", h.class, err))
	}
}

// endFields takes the step that follows the top frame's last field.
func (t *teardown) endFields() {
	switch f := &t.top; f.kind {
	case objectFrame:
		h := (*Header)(unsafe.Add(f.base, -int(HeaderSize)))
		t.pop()
		h.deallocClassInstance()
	case valuesFrame:
		if f.left--; f.left == 0 {
			t.pop()
		} else {
			f.base, f.next = unsafe.Add(f.base, f.layout.Size), 0
		}
	case handlesFrame:
		if f.left--; f.left == 0 {
			t.pop()
		}
		last := len(t.handles) - 1
		next := t.handles[last]
		t.handles[last], t.handles = handle{}, t.handles[:last]
		t.release(next.kind, unsafe.Pointer(&next.word), next.link)
	}
}

// release empties the word at p, and starts on its object if that was the last reference.
func (t *teardown) release(kind layout.Kind, p unsafe.Pointer, offset uintptr) {
	switch kind {
	case layout.Weak:
		(*Weak)(p).Release()
	case layout.Unowned:
		(*Unowned)(p).Release()
	default:
		s := *(*Strong)(p)
		*(*Strong)(p) = Strong{}
		if !s.decrement(0) {
			return
		}
		if kind == layout.Link {
			t.holdSuccessor(s.Header(), offset)
		}
		t.enterObject(s.Header())
	}
}

// holdSuccessor keeps the node after a list's dying node until that one has gone, as
// Swift's deinit of a list does. So the stack stays flat. A stale link is left for the
// node's own teardown to report.
func (t *teardown) holdSuccessor(node *Header, link uintptr) {
	if next := *(*Strong)(unsafe.Add(node.Payload(), link)); next.IsValid() {
		t.needStack()
		t.handles = append(t.handles, handle{layout.Link, link, next.Retain(RetainSlow)})
		t.push(frame{kind: handlesFrame, left: 1, layout: &noFields})
	}
}

// enterObject announces that the object is deiniting, and makes it the top frame.
func (t *teardown) enterObject(h *Header) {
	fields, tag := h.class.Teardown, h.loadTag()
	if t.deinit = h.class.Deinit; tag&flagPartial != 0 {
		fields, t.deinit = h.class.PartialTeardown(int(uint32(tag)>>depthShift)), nil
	}
	t.push(frame{kind: objectFrame, layout: fields, base: h.Payload()})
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
			t.push(frame{kind: valuesFrame, left: len(s), layout: field.Elem, base: unsafe.Pointer(unsafe.SliceData(s))})
		}
		return
	}
	t.needStack()
	before := len(t.handles)
	err := t.walker.Field(field, p)
	if taken := t.handles[before:]; len(taken) > 0 {
		slices.Reverse(taken)
		t.push(frame{kind: handlesFrame, left: len(taken), layout: &noFields})
	}
	if err != nil {
		panic(err)
	}
}

// take moves the word at p to the stack.
func (s *stack) take(kind layout.Kind, p unsafe.Pointer) {
	h := handle{kind: kind}
	if kind == layout.Weak {
		*(*Weak)(unsafe.Pointer(&h.word)), *(*Weak)(p) = *(*Weak)(p), Weak{}
	} else {
		h.word, *(*Strong)(p) = *(*Strong)(p), Strong{}
	}
	if h.word.h != nil {
		s.handles = append(s.handles, h)
	}
}

func (t *teardown) push(f frame) {
	if t.top.layout != nil {
		t.needStack()
		if n := len(t.frames); n == cap(t.frames) {
			t.frames = slices.Grow(t.frames, n+16) // append would grow a deep stack by only a quarter
		}
		t.frames = append(t.frames, t.top)
	}
	t.top = f
}

func (t *teardown) pop() {
	if t.stack == nil || len(t.frames) == 0 {
		t.top.layout = nil
		return
	}
	last := len(t.frames) - 1
	t.top, t.frames[last].base, t.frames = t.frames[last], nil, t.frames[:last]
}

func (t *teardown) needStack() {
	if t.stack == nil {
		if t.stack = stacks.Get(); t.walker.Visit == nil {
			t.walker = layout.Walker{Mode: layout.Update, Visit: t.stack.take}
		}
	}
}

func (s *stack) recycle() {
	if max(cap(s.frames), cap(s.handles)) <= maxIdle {
		stacks.Put(s)
	}
}
