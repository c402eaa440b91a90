package object

const (
	MaxDepth      = maxDepth
	MaxIdleFrames = maxIdleFrames
)

// IdleTeardown describes the stack of the teardown that would be used next.
func IdleTeardown() (frames, bases int) {
	t := teardowns.Get()
	defer teardowns.Put(t)
	for _, f := range t.stack[:cap(t.stack)] {
		if f.base != nil {
			bases++
		}
	}
	return cap(t.stack), bases
}

// InLastGeneration ages the memory of s, the only reference to its object, so that
// it can have no further tenant.
func InLastGeneration(s Strong) Strong {
	const last = (1<<31 - 1) * generationOne
	s.h.tag = last | s.h.tag&lowMask
	s.token = last | s.token&lowMask
	return s
}

// Flags returns the flags of the memory, whether or not it has a tenant.
func (h *Header) Flags() uint64 { return h.loadTag() & flagMask }

// Object returns the side table's pointer, which Target would hide.
func (w Weak) Object() *Header { return w.side.object }

// Collider returns a later key that shares k's bucket, and is odd, as no type's is.
func (k Key) Collider() Key {
	other := k + 1 | 1
	for other.hash() != k.hash() {
		other += 2
	}
	return other
}
