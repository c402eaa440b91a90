package object

import (
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
)

// A stack holds what waits below the top frame.
type stack struct {
	frames  []frame
	handles []handle // taken out of their containers; the last is released first
	walker  layout.Walker
}

// A handle is a word of any kind.
type handle struct {
	kind layout.Kind
	link *layout.Field // the field that a list's node was held in, or nil
	word Strong        // the others are no larger, and start with a pointer too
}

// maxIdle bounds the frames and the handles that a pooled stack has room for.
const maxIdle = 1024

var stacks = alloc.Pool[stack]{Size: maxIdle * unsafe.Sizeof(frame{}), New: func() *stack {
	s := new(stack)
	s.walker = layout.Walker{Mode: layout.Update, Visit: s.take}
	return s
}}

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
	inline.Part(func() {
		if t.top.layout != nil {
			if t.stack == nil || len(t.frames) == cap(t.frames) {
				t.needStack()
				t.frames = slices.Grow(t.frames, len(t.frames)+16) // append would grow a deep stack by only a quarter
			}
			t.frames = t.frames[:len(t.frames)+1]
			t.frames[len(t.frames)-1] = t.top
		}
		t.top = f
	})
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
		t.stack = stacks.Get()
	}
}

func recycleStack(s *stack) {
	if max(cap(s.frames), cap(s.handles)) <= maxIdle {
		stacks.Put(s)
	}
}
