package interp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/sil/vm"
)

// Leaks are the objects that are alive when a program ends, and that no global reaches.
type Leaks struct {
	// Objects describes each, oldest first, as in "Pilot#1, made at flight.swift:9".
	Objects []string
	// Graph finds their cycles, and draws them.
	Graph *inspect.Graph
}

// String returns a report for a person, which lists only the first of many.
func (l *Leaks) String() string {
	var report strings.Builder
	list := func(title string, lines []string) {
		const most = 20
		fmt.Fprintf(&report, "%s: %d\n", title, len(lines))
		for _, line := range lines[:min(len(lines), most)] {
			fmt.Fprintf(&report, "  %s\n", line)
		}
		if len(lines) > most {
			fmt.Fprintf(&report, "  and %d more\n", len(lines)-most)
		}
	}
	list("leaked objects", l.Objects)
	list("kinds of cycle", slices.Compact(slices.Sorted(slices.Values(l.Graph.Cycles()))))
	return report.String()
}

// liveObjects holds the objects that have been made and have not ended.
type liveObjects struct {
	order map[*vm.Object]int
	made  int
}

func (l *liveObjects) note(e vm.Event) {
	switch {
	case e.Ended:
		delete(l.order, e.Object)
	case strings.HasPrefix(e.Entry, "swift_alloc"):
		l.made++
		l.order[e.Object] = l.made
	}
}

func (l *liveObjects) leaks(m *vm.Machine) *Leaks {
	isLeft := func(o *vm.Object) bool { return l.order[o] != 0 }
	for pending := m.Globals(); len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		v.References(func(o *vm.Object, _ any, strong bool) {
			if strong && isLeft(o) {
				delete(l.order, o)
				pending = append(pending, o.Fields...)
			}
		})
	}
	if len(l.order) == 0 {
		return nil
	}
	leaks := &Leaks{}
	var instances, others []any // a cycle reads best from an instance, so those go first
	for _, o := range slices.SortedFunc(maps.Keys(l.order), func(a, b *vm.Object) int { return cmp.Compare(l.order[a], l.order[b]) }) {
		leaks.Objects = append(leaks.Objects, o.String())
		if o.IsInstance() {
			instances = append(instances, o.Ref())
		} else {
			others = append(others, o.Ref())
		}
	}
	m.Shows = isLeft
	leaks.Graph = inspect.GraphOf(append(instances, others...)...)
	return leaks
}
