package object

const MaxIdle = maxIdle

// IdleStack describes the stack that the next teardown would use.
func IdleStack() (frames, bases int) {
	s := stacks.Get()
	defer stacks.Put(s)
	for _, f := range s.frames[:cap(s.frames)] {
		if f.base != nil {
			bases++
		}
	}
	return cap(s.frames), bases
}

// InLastGeneration ages the memory of s, the only reference to its object, so that
// no further object can have it.
func InLastGeneration(s Strong) Strong {
	const last = 1<<31 - generationOne
	s.Header().tag = last | s.Header().tag&flagMask
	s.token = last | s.token&flagMask
	return s
}

// IsSampled reports whether a profile follows the object.
func (h *Header) IsSampled() bool { return h.loadTag()&flagSampled != 0 }

// Object returns the side table's pointer, which Target would hide.
func (w Weak) Object() *Header { return w.side.object }
