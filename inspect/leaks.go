package inspect

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A diagnosis sorts leaks by their cause.
type diagnosis struct {
	unreleased groups // root causes: a count that no leaked object holds
	cycles     groups // root causes too
	kept       groups // the rest
	incomplete bool   // some containers could not be read
}

// diagnose takes records that are under no check any more. A goroutine may still be using
// their objects, so it reads the containers in those only if isQuiet says that none is.
func diagnose(leaks []*record, isQuiet func() bool) (d diagnosis) {
	var objects []*record
	blocks := map[unsafe.Pointer]*record{}
	for _, r := range leaks {
		if r.header != nil {
			objects = append(objects, r)
		} else {
			blocks[unsafe.Pointer(unsafe.SliceData(r.block))] = r
		}
	}
	graph := func(unread func(reflect.Type)) *Graph {
		g := &Graph{index: make(map[*object.Header]int, len(objects))}
		for _, r := range objects {
			g.add(r.header)
		}
		g.connect(false, unread)
		return g
	}
	g := graph(func(reflect.Type) { d.incomplete = true })
	if d.incomplete && isQuiet() {
		g, d.incomplete = graph(nil), false
	}

	inFields := map[ownerKey]bool{}
	for h := range g.hops {
		if h.kind == layout.Strong {
			inFields[ownerKey{objects[h.to], h.owner}] = true
		}
	}
	if len(blocks) > 0 {
		w := walker{found: func(reference) {}, unread: func(reflect.Type) {}}
		w.address = func(p unsafe.Pointer) { inFields[ownerKey{blocks[p], firstOwner}] = true }
		for _, r := range objects {
			w.object(r.header)
		}
	}

	for _, r := range leaks {
		switch suspects, n := r.unreleased(inFields); {
		case len(suspects) > 0:
			d.addUnreleased(r, suspects, n)
		case r.header == nil || !g.isOnCycle(g.index[r.header]):
			d.kept.add(groupKey{what: r.what(), made: r.made.at}, func() string { return spell(r.made.at.frames(1)) })
		}
	}
	for _, cycle := range g.cycles() {
		d.addCycle(g, cycle, objects)
	}
	return d
}

// addUnreleased blames n of the suspects.
func (d *diagnosis) addUnreleased(r *record, suspects []stack, n int) {
	key := groupKey{what: r.what(), made: r.made.at}
	var distinct []stack
	for _, s := range suspects {
		if len(distinct) < len(key.blamed) && !slices.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	copy(key.blamed[:], distinct)
	key.leaked = min(n, len(distinct))
	d.unreleased.add(key, func() (text string) {
		if distinct[0] != r.made.at {
			text = r.made.at.describe("made at")
		}
		for i, s := range distinct {
			switch {
			case i == 0 && s == r.made.at:
				text += s.describe("made, and never released, at")
			case i < key.leaked:
				text += s.describe("retained, and never released, at")
			default:
				text += s.describe("or instead, since counts that are released by hand cannot be told apart, at")
			}
		}
		return text
	})
}

func (d *diagnosis) addCycle(g *Graph, cycle []hop, objects []*record) {
	first, last := objects[cycle[0].from], cycle[len(cycle)-1]
	key := groupKey{what: g.describe(cycle), made: first.made.at}
	d.cycles.add(key, func() string {
		text := first.made.at.describe("its " + g.nodes[cycle[0].from].name() + " was made at")
		// The culprit is a retain. An edge that holds an object's first count is a move.
		for _, h := range slices.Backward(cycle) {
			if h.owner != firstOwner {
				last = h
				break
			}
		}
		if at, ok := objects[last.to].retainedAt(last.owner); ok {
			text += at.describe(g.nodes[last.from].name() + oneLine(last.path) + " holds the count taken at")
		}
		return text
	})
}
