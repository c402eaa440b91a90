package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/refcount"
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
	list("cycles, each path once", slices.Compact(slices.Sorted(slices.Values(l.Graph.Cycles()))))
	return report.String()
}

// objects lists every object that is alive, oldest first, among some that have died.
type objects []*vm.Object

func isDead(o *vm.Object) bool { return heapobject.Snapshot(o.Ref()).State != refcount.Live }

func (all *objects) add(o *vm.Object) {
	if len(*all) == cap(*all) { // leave room for as many again as are alive
		*all = slices.DeleteFunc(*all, isDead)
		*all = slices.Grow(*all, len(*all)+64)
	}
	*all = append(*all, o)
}

func (all objects) leaks(m *vm.Machine) *Leaks {
	if all = slices.DeleteFunc(all, isDead); len(all) == 0 {
		return nil
	}
	reached := map[*vm.Object]bool{}
	for pending := m.Globals(); len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		v.References(func(o *vm.Object, _ any, strong bool) {
			if strong && !reached[o] {
				reached[o], pending = true, append(pending, o.Fields...)
			}
		})
	}
	if all = slices.DeleteFunc(all, func(o *vm.Object) bool { return reached[o] }); len(all) == 0 {
		return nil
	}
	leaks := &Leaks{}
	var instances, others []any // a cycle reads best from an instance, so those go first
	for _, o := range all {
		leaks.Objects = append(leaks.Objects, o.String())
		if o.IsInstance() {
			instances = append(instances, o.Ref())
		} else {
			others = append(others, o.Ref())
		}
	}
	m.Shows = func(o *vm.Object) bool { return !reached[o] }
	leaks.Graph = inspect.GraphOf(append(instances, others...)...)
	return leaks
}
