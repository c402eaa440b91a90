package object

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
)

// maxDepth bounds the recursion of stepQuickly.
const maxDepth = 32

// stepQuickly takes those steps of a frame that can neither trap nor run a user's
// code, and so need not be recorded. It recurses, which is cheaper than the explicit
// stack. At any other step it pushes the unfinished frames, innermost first, and
// reports false.
func (t *teardown) stepQuickly(st *step, base unsafe.Pointer, left uintptr, depth int) (finished bool) {
	for progress := true; progress; {
		if st = st.skipEmpty(base); st.kind == KindStrong {
			field := (*Strong)(unsafe.Add(base, st.offset))
			if h := field.h; depth < maxDepth && h.loadTag() == field.token&^first && h.counts.ReleaseOnly() {
				st, *field = st.next(), Strong{}
				if next := h.class.program.skipEmpty(h.Payload()); next.kind == kindDealloc {
					t.discard(h)
				} else {
					progress = t.stepQuickly(next, h.Payload(), 0, depth+1)
				}
				continue
			}
		} else if st.kind == kindDealloc {
			if h := headerOf(base); left == 0 && h.loadTag()&flagMask == 0 && h.counts.Load().CanBeFreedNow() {
				t.discard(h)
				return true
			}
		} else if st.kind == kindNextValue {
			if left == 0 {
				return true
			}
			st, base, left = st.first, unsafe.Add(base, st.offset), left-1
			continue
		}
		if progress = st.releaseShared(base); progress {
			st = st.next()
		}
	}
	t.push(frame{st, base, left})
	return false
}

// skipEmpty returns the first step from st on that is not that of a nil strong field.
func (st *step) skipEmpty(base unsafe.Pointer) *step {
	for st.kind == KindStrong && (*Strong)(unsafe.Add(base, st.offset)).h == nil {
		st = st.next()
	}
	return st
}

// releaseShared takes the step, and reports true, if all it does is lower a count.
func (st *step) releaseShared(base unsafe.Pointer) bool {
	p := unsafe.Add(base, st.offset)
	if st.kind != KindStrong {
		return st.kind == KindWeak && (*Weak)(p).release() == nil
	}
	field := (*Strong)(p)
	if field.h.loadTag()&^flagSideTable != field.token&^first || !field.h.counts.ReleaseShared() {
		return false
	}
	*field = Strong{}
	return true
}

// discard deallocates a deiniting object that has no flags and that nothing refers to.
func (t *teardown) discard(h *Header) {
	inline.Body(func() {
		if c := h.class; !c.leftClean {
			c.zero(c.clear, h.Payload())
		}
		if h.vacate(); h.isReusable() {
			t.dead[t.deads%uint(len(t.dead))] = h
			if t.deads++; t.deads == uint(len(t.dead)) {
				t.fetchAhead()
				t.bury()
			}
		}
	})
}

// headerOf is the inverse of Payload.
func headerOf(payload unsafe.Pointer) *Header {
	return (*Header)(unsafe.Add(payload, -int(HeaderSize)))
}

// stepSlow takes the next step of the top frame, which is a deinit or one that
// stepQuickly has refused.
func (t *teardown) stepSlow() {
	top := len(t.stack) - 1
	f := &t.stack[top]
	st := f.step
	switch {
	case st.kind != kindDealloc:
		f.step = st.next()
	case f.left != 0:
		t.followLink(top)
		return
	default:
		t.stack = t.stack[:top]
		headerOf(f.base).deallocClassInstance()
		return
	}
	switch p := unsafe.Add(f.base, st.offset); st.kind {
	case kindDeinit:
		h := headerOf(f.base)
		if err := st.deinit(f.base, h.Borrow()); err != nil {
			t.errs = append(t.errs, h.deinitFault(err))
		}
	case KindStrong:
		t.release((*Strong)(p), 0)
	case KindLink:
		t.release((*Strong)(p), st.offset+1)
	case KindWeak:
		(*Weak)(p).Release()
	case KindUnowned:
		(*Unowned)(p).Release()
	default:
		t.enterContainer(st.field, p)
	}
}

// release empties a strong field, and starts on its object if that was the last
// reference. link is as in frame.left.
func (t *teardown) release(field *Strong, link uintptr) {
	s := *field
	*field = Strong{}
	if s.h == nil || !s.dropOnly() && !s.drop() {
		return
	}
	st := s.h.firstStep()
	if link != 0 {
		// Like Swift, hold the node after this one until this one has gone. A fault
		// is left for the node's own release of its link to report.
		successor := *(*Strong)(unsafe.Add(s.h.Payload(), link-1))
		if successor.h != nil {
			successor, _ = successor.retainOwned()
		}
		t.successors = append(t.successors, successor)
	}
	t.push(frame{st, s.h.Payload(), link})
}

// followLink ends the top frame, which is that of a node inside a linked list. The
// node is gone before the next one's deinit starts, so the stack stays flat.
func (t *teardown) followLink(top int) {
	link, last := t.stack[top].left, len(t.successors)-1
	successor := t.successors[last]
	t.stack[top].left, t.successors = 0, t.successors[:last]
	t.release(&successor, link)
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
