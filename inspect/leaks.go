package inspect

import (
	"slices"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A diagnosis sorts leaks by their cause.
type diagnosis struct {
	unreleased groups // root causes: a count that no leaked object holds
	cycles     groups // root causes too
	kept       groups // the rest
}

func diagnose(leaks []*record) (d diagnosis) {
	g := &Graph{index: make(map[*object.Header]int, len(leaks))}
	var objects []*record
	for _, r := range leaks {
		if r.header != nil {
			g.add(r.header)
			objects = append(objects, r)
		}
	}
	g.connect(false)

	inFields := map[ownerKey]bool{}
	for h := range g.hops {
		if h.kind == layout.Strong {
			inFields[ownerKey{objects[h.to], h.owner}] = true
		}
	}
	if w := (walker{found: func(reference) {}}); len(objects) < len(leaks) {
		w.memory = blockFinder(leaks, func(r *record) { inFields[ownerKey{r, firstOwner}] = true })
		for _, r := range objects {
			w.object(r.header)
		}
	}

	for _, r := range leaks {
		switch stacks := r.unreleased(inFields); {
		case len(stacks) > 0:
			d.addUnreleased(r, stacks)
		case r.header == nil || !g.isOnCycle(g.index[r.header]):
			d.kept.add(groupKey{what: r.what(), made: r.made}, func() string { return r.made.frames(1)[0] })
		}
	}
	for _, cycle := range g.cycles() {
		d.addCycle(g, cycle, objects)
	}
	return d
}

func (d *diagnosis) addUnreleased(r *record, stacks []stack) {
	key := groupKey{what: r.what(), made: r.made}
	var distinct []stack
	for _, s := range stacks {
		if len(distinct) < len(key.blamed) && !slices.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	copy(key.blamed[:], distinct)
	d.unreleased.add(key, func() string {
		heading, retains := "made at", distinct
		if retains[0] == r.made {
			heading, retains = "made, and never released, at", retains[1:]
		}
		text := r.made.describe("  ", heading)
		for _, s := range retains {
			text += s.describe("  ", "retained, and never released, at")
		}
		return text
	})
}

func (d *diagnosis) addCycle(g *Graph, cycle []hop, objects []*record) {
	first, last := objects[cycle[0].from], cycle[len(cycle)-1]
	key := groupKey{what: g.describe(cycle), made: first.made}
	d.cycles.add(key, func() string {
		text := first.made.describe("  ", "its "+g.nodes[cycle[0].from].name()+" was made at")
		// The culprit is a retain. An edge that holds an object's first count is a move.
		for _, h := range slices.Backward(cycle) {
			if h.owner != firstOwner {
				last = h
				break
			}
		}
		if at, ok := objects[last.to].retainedAt(last.owner); ok {
			text += at.describe("  ", g.nodes[last.from].name()+last.path+" holds the count taken at")
		}
		return text
	})
}
