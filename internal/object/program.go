package object

import "unsafe"

// A step is one instruction of a teardown. A program is an array of them that ends
// in a kindDealloc or a kindNextValue, and is named by a pointer to the first.
type step struct {
	kind   Kind
	offset uintptr // of the field; for kindNextValue, the size of a value
	field  *Field
	deinit Deinit
	first  *step // for kindNextValue
}

// next is sound for every step but a program's last.
func (st *step) next() *step { return (*step)(unsafe.Add(unsafe.Pointer(st), unsafe.Sizeof(step{}))) }

func appendFields(steps []step, fields []Field) []step {
	for i, f := range fields {
		steps = append(steps, step{kind: f.Kind, offset: f.Offset, field: &fields[i]})
	}
	return steps
}

func objectProgram(deinits []Deinit, fields []Field) *step {
	var steps []step
	for _, deinit := range deinits {
		steps = append(steps, step{kind: kindDeinit, deinit: deinit})
	}
	return &append(appendFields(steps, fields), step{kind: kindDealloc})[0]
}

func valueProgram(l *Layout) *step {
	steps := append(appendFields(nil, l.Fields), step{kind: kindNextValue, offset: l.Size})
	steps[len(steps)-1].first = &steps[0]
	return &steps[0]
}
