package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
)

// Cycles describes the cycles of strong references by their field paths, such as
//
//	Person.Apartment -> Apartment.Tenant -> Person
//
// For each set of objects that keep one another alive, it gives the shortest cycle
// through the first of them for each field that leads back to it, up to four.
func (g *Graph) Cycles() []string {
	var paths []string
	for _, c := range g.cycles() {
		paths = append(paths, g.describe(c))
	}
	return paths
}

// A hop is an edge with the node that it leaves. A cycle is a list of them.
type hop struct {
	from int
	*edge
}

const cyclesPerComponent = 4

func (g *Graph) inCycle(from int, e *edge) bool {
	return e.kind == layout.Strong && g.nodes[from].component == g.nodes[e.to].component
}

func (g *Graph) cycles() (cycles [][]hop) {
	arrival := make([]hop, len(g.nodes)) // how a search first reached each node
	searched := make([]bool, len(g.nodes))
	// A cycle reads best from an object of the user's, so those start searches first.
	for _, private := range []bool{false, true} {
		for start, n := range g.nodes {
			if !searched[n.component] && len(n.edges) > 0 && (private || !names.IsLibraryPackage(n.header.Class().Type.PkgPath())) {
				searched[n.component] = true
				cycles = append(cycles, g.cyclesThrough(start, arrival)...)
			}
		}
	}
	return cycles
}

// cyclesThrough searches start's component breadth first.
func (g *Graph) cyclesThrough(start int, arrival []hop) (cycles [][]hop) {
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for i := range g.nodes[from].edges {
			switch h := (hop{from, &g.nodes[from].edges[i]}); {
			case !g.inCycle(from, h.edge):
			case h.to != start:
				if arrival[h.to].edge == nil {
					arrival[h.to], queue = h, append(queue, h.to)
				}
			case len(cycles) < cyclesPerComponent && !slices.ContainsFunc(cycles, func(c []hop) bool { return g.sameField(c[len(c)-1], h) }):
				cycle := []hop{h}
				for ; h.from != start; h = arrival[h.from] {
					cycle = append(cycle, arrival[h.from])
				}
				slices.Reverse(cycle)
				cycles = append(cycles, cycle)
			}
		}
	}
	return cycles
}

func (g *Graph) sameField(a, b hop) bool {
	field := func(h hop) string { name, _, _ := strings.Cut(h.path, "["); return name }
	return g.nodes[a.from].header.Class().Type == g.nodes[b.from].header.Class().Type && field(a) == field(b)
}

func (g *Graph) describe(cycle []hop) string {
	const head, tail = 6, 2
	var steps []string
	for i, h := range cycle {
		switch n := &g.nodes[h.from]; {
		case i == head && len(cycle) > head+tail+1:
			steps = append(steps, fmt.Sprintf("(%d more)", len(cycle)-head-tail))
		case i > head && i < len(cycle)-tail:
		case i > 0 && isStorage(n.header.Class()):
			steps[len(steps)-1] += oneLine(h.path)
		default:
			steps = append(steps, n.name()+oneLine(h.path))
		}
	}
	return strings.Join(append(steps, g.nodes[cycle[0].from].name()), " -> ")
}

// findComponents is Tarjan's algorithm on the strong edges, with a stack of its
// own. A component is numbered by one of its nodes.
func (g *Graph) findComponents() {
	type visit struct{ node, edge int }
	var (
		order, low = make([]int, len(g.nodes)), make([]int, len(g.nodes)) // order is 0 until visited
		finished   = make([]bool, len(g.nodes))
		open       []int
		visits     []visit
		clock      int
	)
	enter := func(n int) {
		clock++
		order[n], low[n], open, visits = clock, clock, append(open, n), append(visits, visit{n, 0})
	}
	for root := range g.nodes {
		if order[root] == 0 {
			enter(root)
		}
		for len(visits) > 0 {
			v := &visits[len(visits)-1]
			n := v.node
			if v.edge < len(g.nodes[n].edges) {
				// An edge that is entered is looked at again afterwards, for its low link.
				if e := g.nodes[n].edges[v.edge]; e.kind == layout.Strong && order[e.to] == 0 {
					enter(e.to)
				} else if v.edge++; e.kind == layout.Strong && !finished[e.to] {
					low[n] = min(low[n], low[e.to])
				}
				continue
			}
			visits = visits[:len(visits)-1]
			for low[n] == order[n] && !finished[n] {
				member := open[len(open)-1]
				open, finished[member], g.nodes[member].component = open[:len(open)-1], true, n
			}
		}
	}
}
