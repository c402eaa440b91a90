package inspect

import (
	"reflect"

	"github.com/google/go-cmp/cmp"
)

// go-cmp recurses, refuses a deep path through transformers, and compares an object again for
// each way that leads to it. So ByPayload notes the pairs of objects that it has met, and moves
// a pair that lies too deep to a field of the outermost one, which go-cmp has yet to reach.

// A payload is an object, as go-cmp sees it.
type payload struct {
	Value  any
	Deeper *deeper
	state  comparisonState
}

// A deeper holds the objects that were put off, and then those that were put off among these.
type deeper struct {
	Objects map[int]*payload
	Deeper  *deeper
}

// A comparisonState is complete only on the first side of a pair.
type comparisonState struct {
	address uintptr
	// The rest is behind a function, so that a diff does not print it.
	position func() position
}

type position struct {
	*comparison
	depth int
	later [2]**deeper // where each side's deep objects go
}

// A comparison is a part of go-cmp's work whose result is that of all the pairs in it. Each
// element of a slice starts a new one, since go-cmp tries out pairs there to align the slices.
type comparison struct {
	outer   *comparison
	nesting int
	met     map[[2]uintptr]bool
}

const (
	maxPairDepth = 200
	// maxAligned is how many slices within one another are aligned. Each doubles the work.
	maxAligned = 2
)

// isSkipped reports whether go-cmp is to pass over the last step of p.
func isSkipped(p cmp.Path) bool {
	switch vx, vy := p.Last().Values(); p.Last().Type() {
	case reflect.TypeFor[comparisonState]():
		return true
	case reflect.TypeFor[*deeper]():
		return vx.IsNil() && vy.IsNil()
	case reflect.TypeFor[*payload]():
		x, y := vx.Interface().(*payload), vy.Interface().(*payload)
		return x.state.position == nil && !enterPair(p, x, y)
	}
	return false
}

// enterPair reports whether x and y, at the end of p, are to be compared now.
func enterPair(p cmp.Path, x, y *payload) bool {
	pair := [2]uintptr{x.state.address, y.state.address}
	if pair[0] == pair[1] {
		return false
	}
	at, inSlice := enclosingPosition(p)
	for c := at.comparison; c != nil; c = c.outer {
		if c.met[pair] {
			return false
		}
	}
	if outer := at.comparison; outer == nil || inSlice {
		at = position{&comparison{outer: outer, met: map[[2]uintptr]bool{}}, 0, [2]**deeper{&x.Deeper, &y.Deeper}}
		if outer != nil {
			at.nesting = outer.nesting + 1
		}
	}
	at.met[pair] = true
	if at.nesting >= maxAligned {
		x.Value, y.Value = byIndex(x.Value), byIndex(y.Value)
	}
	if at.depth++; at.depth < maxPairDepth {
		x.state.position = func() position { return at }
		return true
	}

	at.depth = 0
	for side, o := range []*payload{x, y} {
		if *at.later[side] == nil {
			*at.later[side] = &deeper{Objects: map[int]*payload{}}
		}
		batch := *at.later[side]
		batch.Objects[len(batch.Objects)] = &payload{Value: o.Value, state: comparisonState{position: func() position { return at }}}
		at.later[side] = &batch.Deeper
	}
	return false
}

// enclosingPosition returns the position of the nearest object around the end of p, if there
// is one, and whether a slice lies in between.
func enclosingPosition(p cmp.Path) (at position, inSlice bool) {
	for i := len(p) - 2; i >= 0; i-- {
		if _, ok := p[i].(cmp.SliceIndex); ok {
			inSlice = true
		}
		if p[i].Type() == reflect.TypeFor[*payload]() {
			vx, _ := p[i].Values()
			return vx.Interface().(*payload).state.position(), inSlice
		}
	}
	return at, inSlice
}

// byIndex turns a slice that may hold handles into a map, whose elements go-cmp compares once.
func byIndex(value any) any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice || !(place{v.Type(), true}).shape().leads.handles {
		return value
	}
	elements := make(map[int]any, v.Len())
	for i := range v.Len() {
		elements[i] = v.Index(i).Interface()
	}
	return elements
}
