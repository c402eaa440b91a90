package inspect

import (
	"fmt"
	"reflect"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// A Graph is a picture of some objects and the references between them, as they
// were when it was made. It holds no count.
type Graph struct {
	nodes []node
	index map[*object.Header]int
}

type node struct {
	header    *object.Header
	edges     []edge
	label     string
	component int // nodes that can reach each other by strong edges share one
}

type edge struct {
	to    int
	kind  layout.Kind
	owner uint32
	path  string
}

// GraphOf returns the graph of the objects that values lead to, through strong,
// weak and unowned references. A value is a handle of any kind, or anything that
// holds some, and is borrowed. With no values, the graph starts from every object
// that is alive under the calling goroutine's [Check].
//
// No other goroutine may change those objects meanwhile. If a class has a String
// method, its result is part of each instance's label.
func GraphOf(values ...any) *Graph {
	g := &Graph{index: map[*object.Header]int{}}
	w := walker{found: func(ref reference) { g.add(ref.target) }}
	for _, v := range values {
		w.value(v, "")
	}
	if len(values) == 0 {
		for _, h := range liveObjects() {
			g.add(h)
		}
	}
	g.connect(true, nil)
	for i := range g.nodes {
		g.nodes[i].label = label(g.nodes[i].header)
	}
	return g
}

func (g *Graph) add(h *object.Header) int {
	i, ok := g.index[h]
	if !ok {
		i = len(g.nodes)
		g.index[h], g.nodes = i, append(g.nodes, node{header: h})
	}
	return i
}

// connect finds the edges and the components. If grow is set, it adds the objects
// that edges lead to; if not, it leaves those edges out. unread is as in a walker.
func (g *Graph) connect(grow bool, unread func(reflect.Type)) {
	var from int
	w := walker{paths: true, unread: unread, found: func(ref reference) {
		if _, known := g.index[ref.target]; known || grow {
			to := g.add(ref.target)
			g.nodes[from].edges = append(g.nodes[from].edges, edge{to, ref.kind, ref.owner, ref.path})
		}
	}}
	for from = 0; from < len(g.nodes); from++ {
		w.object(g.nodes[from].header)
	}
	g.findComponents()
}

func (n *node) name() string { return oneLine(n.header.Class().Name) }

func label(h *object.Header) string {
	text := oneLine(h.Class().Name)
	snapshot := h.Snapshot()
	if snapshot.State != refcount.Live {
		return text + "\n" + snapshot.State.String()
	}
	if stringer, ok := h.Pointer().(fmt.Stringer); ok {
		text += "\n" + fmt.Sprint(stringer)
	}
	if snapshot.Bits.IsImmortal() {
		return text + "\nimmortal"
	}
	return fmt.Sprintf("%s\nstrong=%d", text, snapshot.Bits.Strong())
}
